"""What people write out of habit, and what to write here."""

RESPELLINGS = {
    "ln": "log", "log2": "log(x, 2)", "log10": "log(x, 10)", "log1p": "log(1 + x)", "expm1": "exp(x) - 1",
    "abs": "Abs", "max": "Max", "min": "Min", "pow": "x**y", "mod": "Mod", "ceil": "ceiling", "sgn": "sign",
    "arcsin": "asin", "arccos": "acos", "arctan": "atan", "arcsinh": "asinh", "arccosh": "acosh",
    "arctanh": "atanh", "Gamma": "gamma", "lgamma": "loggamma", "comb": "binomial", "choose": "binomial",
    "conj": "conjugate", "tr": "trace", "sum": "Sum", "summation": "Sum", "prod": "Product",
    "product": "Product", "int": "Integral", "integrate": "Integral", "diff": "Derivative", "lim": "Limit",
    "limit": "Limit", "Eq": "a == b", "Ne": "a != b", "And": "a and b", "Or": "a or b", "Not": "not a",
    "inf": "oo", "infinity": "oo", "π": "pi", "e": "E", "i": "I",
    "dot": "inner(u, v)", "Norm": "norm", "inv": "A**-1", "inverse": "A**-1", "Inverse": "A**-1",
    "Identity": "eye(n)", "identity": "eye(n)", "Id": "eye(n)", "I": "eye(n)", "Tr": "trace",
    "Trace": "trace", "Det": "det", "Determinant": "det", "Transpose": "A.T", "lambda_min": "mineig",
    "E": "Expectation(X)", "mean": "Expectation(X)", "Var": "Variance(X)", "var": "Variance(X)",
    "variance": "Variance(X)", "Cov": "Covariance(X, Y)", "cov": "Covariance(X, Y)",
    "covariance": "Covariance(X, Y)", "std": "sqrt(Variance(X))", "P": "Probability(X > t)",
    "Pr": "Probability(X > t)", "Prob": "Probability(X > t)", "indep": "independent(X, Y)",
    "N": "Normal", "Gaussian": "Normal",
    "forall": "ForAll", "Forall": "ForAll", "all": "ForAll", "implies": "Implies", "iff": "Equivalent",
    "Iff": "Equivalent", "O": "BigO(f, g, n)", "Order": "BigO(f, g, n)", "o": "LittleO(f, g, n)",
}  # fmt: skip

ABSENT = {
    "pinv": "at full rank, write (A.T*A)**-1*A.T", "rank": "for full rank, write invertible(A.T*A)",
    "zeros": "write 0", "maxeig": "write -mineig(-A)", "lambda_max": "write -mineig(-A)",
    "Correlation": "write Covariance(X, Y)/sqrt(Variance(X)*Variance(Y))", "Theta": "write BigO both ways",
    "Omega": "write BigO(g, f, n)", "convex": "state it with ForAll",
    "grad": "declare a function -> vector, and tie it to f with ForAll",
    **dict.fromkeys(("kron", "diag", "vec"), "declare a matrix, and state its entries with ForAll"),
}  # fmt: skip
"""What the language has no function for, and what serves instead."""
