"""/watchlists"""

from fastapi import APIRouter

router = APIRouter()
