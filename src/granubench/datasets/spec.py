"""How a study file describes a user's own data."""

from granubench.strict import Section


class TableSpec(Section):
    """A table of your own."""

    path: str
    """The file, relative to the study file."""
    target: str | int
    """The column to predict."""


class SignatureSpec(Section):
    """Signatures of your own, in the format of SVC2004."""

    signatures: str
    """A folder or zip of `U<writer>S<sample>.TXT` files, relative to the study file."""
    genuine: int = 20
    """Samples up to this number are genuine; later ones are skilled forgeries."""
