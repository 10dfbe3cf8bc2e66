"""The files of NIST's keyword-search evaluations, as F4DE's KWSEval reads them."""

from saidwhen.search.evaluation.nist.kwlist import KeywordList, is_kwlist, read_kwlist
from saidwhen.search.evaluation.nist.kwslist import read_kwslist, to_kwslist
from saidwhen.search.evaluation.nist.rttm import read_nist

__all__ = ["KeywordList", "is_kwlist", "read_kwlist", "read_kwslist", "read_nist", "to_kwslist"]
