"""Tables in; rates and datasets out. Needs no server."""

from analysis.dataset import write_dataset
from analysis.errors import AnalysisError

__all__ = ["AnalysisError", "write_dataset"]
