"""How a call fails."""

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
    from_server = "grpc-status-details-bin" in [key for key, _ in error.trailing_metadata() or ()]
    if code == "UNAVAILABLE" and not from_server:
        message = f"cannot reach lexent at {address}; start it with `lexent serve` ({message})"
    return LexentError(code, message)
