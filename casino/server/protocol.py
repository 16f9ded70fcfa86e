"""uvicorn's HTTP protocol, with a limit on a request's head, which it would let grow for ever."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

HEAD_BYTES = 64 * 1024
_TOO_LARGE = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\n"
    b"content-type: text/plain\r\nconnection: close\r\n\r\n"
    b"The request's address and headers are too large.\n"
)


class Protocol(HttpToolsProtocol):
    _head_bytes: int | None = None  # None except while a head is arriving.

    def on_message_begin(self) -> None:
        self._head_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def data_received(self, data: bytes) -> None:
        # In slices, so that a head cannot pass by arriving all at once.
        super().data_received(data[:HEAD_BYTES])
        if self.transport.is_closing() or self.transport.get_protocol() is not self:
            return
        if self._head_bytes is not None:
            self._head_bytes += min(len(data), HEAD_BYTES)
            if self._head_bytes >= HEAD_BYTES:
                self.transport.write(_TOO_LARGE)
                return self.transport.close()
        if len(data) > HEAD_BYTES:
            self.data_received(data[HEAD_BYTES:])
