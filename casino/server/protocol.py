"""uvicorn's protocols, each kept from holding memory that it should not."""

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

HEAD_BYTES = 64 * 1024
_TOO_LARGE = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\n"
    b"content-type: text/plain\r\nconnection: close\r\n\r\n"
    b"The request's address and headers are too large.\n"
)


class Protocol(HttpToolsProtocol):
    """With a limit on a request's head, which uvicorn would let grow for ever."""

    _head_bytes: int | None = None  # None except while a head is arriving.

    def on_message_begin(self) -> None:
        self._head_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def handle_websocket_upgrade(self) -> None:
        super().handle_websocket_upgrade()
        # The parser and this hold each other, and would wait for a full collection.
        del self.parser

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


class SocketProtocol(WebSocketsSansIOProtocol):
    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # The parser and its connection hold each other, and would wait for a full collection.
        self.conn.parser.close()
