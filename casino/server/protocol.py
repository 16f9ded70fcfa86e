"""uvicorn's protocols, kept from holding memory that they should not, or losing a body."""

import sys

from httptools import HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from casino.server.pacing import Pacer
from tables.live.viewers import WRITABLE

HEAD_BYTES = 64 * 1024
_TOO_LARGE = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\n"
    b"content-type: text/plain\r\nconnection: close\r\n\r\n"
    b"The request's address and headers are too large.\n"
)
_handshakes = Pacer()


class Protocol(HttpToolsProtocol):
    """With a limit on a request's head, which uvicorn would let grow for ever."""

    _head_bytes: int | None = None  # None except while a head is arriving.
    _upgrading = False
    _again: tuple[bytes, int] | None = None  # A head to read again, and where the first one ended.

    def on_message_begin(self) -> None:
        self._head_bytes = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def _should_upgrade(self) -> bool:
        """Any offer, so that uvicorn starts no request from a head whose body the parser skips."""
        return any(name == b"upgrade" for name, _ in self.headers)

    def handle_websocket_upgrade(self) -> None:
        if not super()._should_upgrade():
            return self._decline_upgrade()
        # The parser and this hold each other, and would wait for a full collection.
        del self.parser
        self._upgrading = True
        _handshakes.run(self._upgrade)

    def connection_lost(self, exc: Exception | None) -> None:
        _handshakes.withdraw(self._upgrade)
        super().connection_lost(exc)

    def _upgrade(self) -> None:
        if not self.transport.is_closing():
            super().handle_websocket_upgrade()

    def _decline_upgrade(self) -> None:
        """curl and Java offer h2c. Their request is read again, without the offer."""
        stopped = sys.exception()
        assert isinstance(stopped, HttpParserUpgrade), "uvicorn calls this as it handles that"
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        self._again = b"\r\n".join(lines) + b"\r\n\r\n", stopped.args[0]
        self.parser = HttpRequestParser(self)

    def data_received(self, data: bytes) -> None:
        if self._upgrading:
            return self.transport.close()  # A client must wait for the handshake's answer.
        # In slices, so that a head cannot pass by arriving all at once.
        part = data[:HEAD_BYTES]
        super().data_received(part)
        while self._again:
            (head, end), self._again = self._again, None
            super().data_received(part := head + part[end:])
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
    async def run_asgi(self) -> None:
        self.scope["extensions"][WRITABLE] = {"now": self.writable.is_set}
        await super().run_asgi()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # The parser and its connection hold each other, and would wait for a full collection.
        self.conn.parser.close()
