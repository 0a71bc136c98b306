"""The table's end of the phones' web server, which runs in a process of its own."""

from multiprocessing.connection import Connection

from controller.station.system.worker import WorkerProcess
from display.web.messages import Json, Reply, Request, Started, Views, host_of

# A phone's photo is decoded no larger than this, which still leaves a card's index readable.
PHOTO_SIDE = 2400


def read_photo(photo: bytes) -> Json:
    """Return the cards in a photo from left to right. It runs in the server's process."""
    from io import BytesIO

    from vision.capture.pictures import PictureError, load_picture
    from vision.detect.recogniser import Recogniser

    try:
        seen = Recogniser().read(load_picture(BytesIO(photo), PHOTO_SIDE)).cards
    except PictureError:
        return {"error": "bad_photo"}
    cards = [card.name for card in seen]
    twice_at_most = [card for index, card in enumerate(cards) if cards[:index].count(card) < 2]
    return {"cards": twice_at_most} if cards else {"error": "no_cards"}


def _serve(pipe: Connection, address: str, port: int) -> None:
    from display.web.server import serve

    serve(pipe, address, port, read_photo)


class ServerProcess:
    """The server's process and the pipe to it. `ready` and `fault` say whether it is listening."""

    def __init__(self, address: str, port: int) -> None:
        self.address, self.url = address, f"http://{host_of(address, port)}/"
        self._worker = WorkerProcess(_serve, address, port)
        self.ready = False
        self.fault: str | None = None

    def requests(self) -> list[Request]:
        """Return the requests that have arrived, without waiting."""
        found = []
        try:
            while not self.fault and self._worker.pipe.poll():
                message = self._worker.pipe.recv()
                if isinstance(message, Started):
                    self.ready, self.fault = message.fault is None, message.fault
                else:
                    found.append(message)
        except (EOFError, OSError):
            self.ready, self.fault = False, "the server stopped"
        return found

    def send(self, message: Views | Reply) -> None:
        try:
            self._worker.pipe.send(message)
        except OSError:
            self.ready, self.fault = False, "the server stopped"

    def close(self) -> None:
        self._worker.close()
