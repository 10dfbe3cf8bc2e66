"""/session: a cookie in place of the key, since an <audio> element can't send headers."""

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field

from saidwhen.app.server.middleware.keys import CHALLENGE, COOKIE, SESSION_SECONDS, Keys, Right, key_in_headers

router = APIRouter(tags=["session"])


class SignIn(BaseModel):
    key: str = Field(description="The API key or the read-only key.")


class Rights(BaseModel):
    can_read: bool
    can_write: bool

    @classmethod
    def from_right(cls, right: Right) -> "Rights":
        return cls(can_read=right >= Right.READ, can_write=right >= Right.WRITE)


@router.get("/session")
async def get_session(request: Request) -> Rights:
    """What the sender may do, by its key or cookie."""
    keys: Keys = request.app.state.keys
    return Rights.from_right(keys.right_of(request))


@router.post("/session")
async def sign_in(request: Request, response: Response, body: SignIn | None = None) -> Rights:
    """Trade a key, in the body or in a header, for a cookie with the same rights."""
    keys: Keys = request.app.state.keys
    if not keys.required:
        return await get_session(request)
    if not (right := keys.right_of_key(body.key.strip() if body else key_in_headers(request) or "")):
        raise HTTPException(401, "The key is wrong.", CHALLENGE)
    is_secure = request.scope["scheme"] == "https" or request.headers.get("origin", "").startswith("https:")
    token = keys.new_token(right)
    response.set_cookie(COOKIE, token, SESSION_SECONDS, secure=is_secure, httponly=True, samesite="strict")
    return Rights.from_right(right)


@router.delete("/session", status_code=204)
async def sign_out(response: Response) -> None:
    """Remove the cookie."""
    response.delete_cookie(COOKIE, httponly=True, samesite="strict")
