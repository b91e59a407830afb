"""Accept a writer's genuine signatures, and refuse forgeries of them."""

from granubench.core.strict import Section
from granubench.protocols.resubstitution import Resubstitution
from granubench.tasks.contract import DataKind, Task
from granubench.tasks.signatures.protocols import PerWriter, Svc2004
from granubench.tasks.signatures.scoring import score


class SignatureSpec(Section):
    """Signatures of your own, in the format of SVC2004."""

    signatures: str
    """A folder or zip of `U<writer>S<sample>.TXT` files, relative to the study file."""
    genuine: int = 20
    """Samples up to this number are genuine; later ones are skilled forgeries."""


SIGNATURES = DataKind(
    "signatures",
    SignatureSpec,
    loader="granubench.tasks.signatures.load.load_signatures",
    no_model="{dataset} holds signatures, so fit needs an experiment with the protocol svc2004",
    views={Svc2004: "verification", PerWriter: "per_writer", Resubstitution: "per_writer"},
    shape="granubench.tasks.signatures.shape.usual_shape",
)
DECLARED = (
    Task(
        "verification",
        default_metric="eer_skilled_global",
        fitting="granubench.tasks.signatures.fitting",
        data=SIGNATURES,
        score=score,
        shares_fits=True,
        weighted_metric="eer_skilled_global",
        line_up=(
            {"model": "rbfn", "learner": "auto"},
            {"model": "hen", "learner": "jaya_pinv"},
            {"model": ["linear", "dtw"]},
        ),
        line_up_control="dtw",
        deployment={"classification": "granubench.tasks.signatures.verifier.verifier.Verifier"},
        method_text=("granubench.tasks.signatures.report.method_text",),
        headline=("granubench.tasks.signatures.report.headline",),
        figures=("granubench.tasks.signatures.figures.figures",),
        tables=("granubench.tasks.signatures.report.errors_by_writers",),
    ),
)
