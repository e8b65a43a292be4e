"""How a call fails."""

from typing import Any

import grpc


class LexentError(Exception):
    """A failed call, or a failed item of a bulk call. `code` is a name such as "UNAVAILABLE"."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


def from_rpc(error: grpc.RpcError, address: str) -> LexentError:
    """Says where the server should have been, if it was not the one that refused."""
    code, message = error.code().name, error.details() or ""
    trailers: Any = error.trailing_metadata() or ()
    from_server = any(key == "grpc-status-details-bin" for key, _ in trailers)
    if code == "UNAVAILABLE" and not from_server:
        message = f"cannot reach lexent at {address}; start it with `lexent serve` ({message})"
    return LexentError(code, message)
