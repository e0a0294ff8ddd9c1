"""The one exception that users see."""

STATUS_BY_CODE = {
    "usage": 400,
    "invalid-argument": 400,
    "unauthenticated": 401,
    "forbidden": 403,
    "not-found": 404,
    "wrong-state": 409,
    "conflict": 409,
    "already-exists": 409,
    "unreviewed-warnings": 409,
    "stale-preview": 409,
    "too-large": 413,
    "script-error": 422,
    "read-only": 422,
    "invalid-file": 422,
    "unsupported": 422,
    "timeout": 422,
    "internal": 500,
    "damaged": 500,
    "unavailable": 503,
}


class RedraftError(Exception):
    """A refusal: `code` is a key of STATUS_BY_CODE, `message` names the cause and `hint` the next step."""

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()

    def as_json(self) -> dict[str, dict[str, str]]:
        return {"error": {"code": self.code, "message": self.message, "hint": self.hint}}

    @classmethod
    def internal(cls, error: Exception) -> RedraftError:
        message = f"Redraft failed unexpectedly ({type(error).__name__}: {str(error)[:200]})."
        return cls("internal", message, "Nothing was changed. Please report it, with the server's log.")
