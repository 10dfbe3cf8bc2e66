"""Replies that a cloud service sends in place of a transcript, and that people save by mistake."""

import re
from typing import Any

from saidwhen.indexer.errors import InputError, quoted

_FAILED = ("error", "failed", "failure")
_UNFINISHED = ("queued", "processing", "in_progress", "running", "notstarted")
_FINISHED = ("completed", "transcribed", "succeeded")
_REASONS = ("FailureReason", "failure_detail", "err_msg", "error", "properties", "message", "Message", "failure")
_JOB_KEYS = {"TranscriptionJobName", "created_on", "createdDateTime", "audio_url", "jobName"}
_URL = re.compile(r"\w{2,10}://\S+")


def refuse(document: object, name: str, has_transcript: bool) -> None:
    if not isinstance(document, dict):
        return
    job = document["TranscriptionJob"] if isinstance(document.get("TranscriptionJob"), dict) else document
    status = job.get("TranscriptionJobStatus") or job.get("status")
    status = status.lower() if isinstance(status, str) else ""
    is_error_reply = job.get("error") or "err_code" in job or job.keys() >= {"code", "message"} or "__type" in job
    if status in _FAILED or (is_error_reply and not has_transcript):
        raise InputError(
            f"{name}: this is the reply of a failed job, not a transcript: {quoted(_reason(job))}. "
            "Mend that and run the job again"
        )
    is_operation = job.keys() >= {"name", "metadata"} and "@type" in str(job["metadata"])
    if status in _UNFINISHED or (is_operation and not job.get("done")):
        raise InputError(f"{name}: the job had not finished when this reply was saved. Fetch its result again")
    if not has_transcript and (is_operation or (status in _FINISHED and job.keys() & _JOB_KEYS)):
        raise InputError(f"{name}: this describes a job, and holds no words. Download the job's transcript")


def _reason(job: dict[str, Any]) -> str:
    reason: Any = job
    for _ in range(4):
        if isinstance(reason, dict):
            reason = next((reason[key] for key in _REASONS if reason.get(key)), None)
    # A link in a reply may be signed.
    return _URL.sub("(link)", reason) if isinstance(reason, str) else "no reason given"
