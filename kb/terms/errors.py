"""What is wrong with a formula."""


class FormulaError(ValueError):
    def __init__(self, message: str, near: str = "", within: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.near = near
        """The offending piece of the source, or nothing when the whole is at fault."""
        self.within = within
        """The formula in which the fault really lies, when the source only uses that formula."""
