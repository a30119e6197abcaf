// Between the form's data and the server's paths, such as ["claims", "C1", "checks", 0, "holds"].

export const isGroup = (field) => field.fields.length > 0;

// As the server judges it: a name that nobody typed does not count.
export const isBlank = (value) =>
  typeof value === "object" ? Object.entries(value).every(([key, each]) => key === "name" || isBlank(each)) : !value;

// Blank entries of a list are not written, so a path does not count them.
const written = (entries) => entries.filter((entry) => !isBlank(entry));

// Each entry on the way along a path, with the key that the path takes from it, and that key's field.
export function stepsOf(path, fields, entry) {
  const [key, which, ...rest] = path;
  const field = fields.find((each) => each.key === key);
  const entries = field && isGroup(field) && which !== undefined ? (entry[key] ?? []) : [];
  const inner = typeof which === "number" ? written(entries)[which] : entries.findLast(({ name }) => name === which);
  return [{ entry, key, field }, ...(inner ? stepsOf(rest, field.fields, inner) : [])];
}

export function pathTo(wanted, fields, entry) {
  if (entry === wanted) return [];
  for (const field of fields.filter(isGroup)) {
    for (const [number, inner] of written(entry[field.key] ?? []).entries()) {
      const rest = pathTo(wanted, field.fields, inner);
      if (rest) return [field.key, inner.name ?? number, ...rest];
    }
  }
  return null;
}
