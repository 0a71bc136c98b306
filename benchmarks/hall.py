"""How soon a result reaches the big screen of a real hall, and what the hall weighs.

Half the tables report through Mosquitto and half on their slips. Each has four phones with a page
open. It needs Linux, where each phone can have a loopback address of its own.

python -m benchmarks.hall --tables 100 --seed 1
"""

import asyncio
import json
import resource
import statistics
import tempfile
import time
from contextlib import AsyncExitStack, closing, suppress
from pathlib import Path
from random import Random

import aiohttp
import typer
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from controller.hall.clock import Clock
from controller.hall.hall import Hall
from controller.hall.slips import side_key, slip_url
from controller.network import mqtt
from controller.storage import event_format
from controller.storage.standings import MatchPoints
from controller.tournament import changes, fixtures
from controller.tournament.draws import next_draw
from controller.tournament.setup import Setup
from controller.tournament.sheet import PlayedDeal, final_sheet, sheet_of
from controller.words.translation import Language
from harness.events import COMPETITION, pairs
from harness.forms import request
from harness.hall_process import HallProcess
from harness.positions import finish

EARLIER_ROUNDS, PASSWORD, LONGEST_WAIT = 4, "benchmark", 30


def prepared(data: Path, tables: int, deals: int, chance: Random) -> tuple[Hall, float]:
    """At the start of its fifth round. Also gives the slowest draw's seconds."""
    hall, slowest = Hall(data, Language.ENGLISH, "", Clock(), MatchPoints()), 0.0
    hall.create(
        Setup("Benchmark", COMPETITION, rounds=9, deals=deals),
        pairs(f"第{n}队" for n in range(2 * tables)),
    )
    for number in range(EARLIER_ROUNDS + 1):
        began = time.monotonic()
        hall.current.commit(next_draw(hall.event))
        slowest = max(slowest, time.monotonic() - began)
        for table in hall.event.round.tables if number < EARLIER_ROUNDS else ():
            sheet = final_sheet((chance.randint(2, 15), chance.randint(2, 14)))
            hall.current.commit(changes.SetSheet(hall.event.round.place(table), sheet, closes=True))
    for table in range(2, tables + 1, 2):
        hall.current.commit(
            changes.Connect(
                table, changes.TableLogin(f"{table:016x}", mqtt.password_hash(PASSWORD))
            )
        )
    return hall, slowest


class Room:
    def __init__(self, hall: Hall, served: HallProcess, stack: AsyncExitStack) -> None:
        self.hall, self.served, self.stack = hall, served, stack
        self.phones = self.failures = 0
        self.states: dict[str, str] = {}
        self.shown = asyncio.Condition()
        self.lines: dict[int, Client] = {}
        self.slips: dict[int, aiohttp.ClientSession] = {}

    async def phone(self, token: str = "", **query: str) -> aiohttp.ClientSession:
        self.phones += 1
        connector = aiohttp.TCPConnector(
            local_addr=(f"127.1.{self.phones // 200}.{self.phones % 200 + 1}", 0)
        )
        session = aiohttp.ClientSession(
            self.served.url, connector=connector, headers={"Authorization": f"Bearer {token}"}
        )
        await self.stack.enter_async_context(session)
        self.stack.callback(asyncio.create_task(self._follow(session, query)).cancel)
        await asyncio.sleep(0.004)
        return session

    async def _follow(self, session: aiohttp.ClientSession, query: dict[str, str]) -> None:
        has = ""
        while True:
            try:
                async with session.get(
                    "/view", params={**query, "has": has}, raise_for_status=True
                ) as answer:
                    view = json.loads(await answer.read())
            except aiohttp.ClientError:
                self.failures += 1
                await asyncio.sleep(1)
                continue
            has = view["version"]
            if query["page"] == "screen":
                self.states = {row[0]: row[-1] for row in view["sections"][0]["grid"]}
                async with self.shown:
                    self.shown.notify_all()

    async def seat(self, table: int) -> None:
        event = self.hall.event
        looking = list(event.players_at(event.round.tables[table]))
        if table in event.devices:
            self.lines[table] = line = Client(CallbackAPIVersion.VERSION2, f"{table:016x}")
            line.username_pw_set(f"{table:016x}", PASSWORD)
            line.connect("127.0.0.1", self.served.port + 1, keepalive=0)
            line.subscribe(mqtt.order_topic(f"{table:016x}"))
            asyncio.get_running_loop().add_reader(line.socket(), line.loop_read)
            self.stack.callback(asyncio.get_running_loop().remove_reader, line.socket())
            self.stack.callback(asyncio.create_task(self._ask_for_orders(table)).cancel)
        else:
            code = slip_url(self.hall, event.round.number, table).partition("#")[2]
            token = f"{code}.{side_key(event.round.tables[table].sides[0])}"
            self.slips[table] = await self.phone(token, page="slip")
            looking.pop()
        for name in looking:
            await self.phone(page="player", name=name)

    async def _ask_for_orders(self, table: int) -> None:
        while True:
            await asyncio.sleep(4)
            self.lines[table].publish(mqtt.report_topic(f"{table:016x}"), "")

    async def report(self, table: int, deals: tuple[PlayedDeal, ...]) -> float:
        """Seconds from the last deal's being sent until the screen has it."""
        event, before, began = self.hall.event, self.states[str(table)], time.monotonic()
        match = fixtures.match_of(event, event.round, table, deals)
        if table in self.lines:
            message = event_format.encode(
                fixtures.TableReport(match.setup.fixture, sheet_of(match))
            )
            self.lines[table].publish(mqtt.report_topic(f"{table:016x}"), message)
        else:
            async with self.slips[table].get("/view?page=slip") as answer:
                form = (await answer.json())["form"]
            for seat in deals[-1].result.gone_out[:3]:
                began = time.monotonic()
                tap = request(form, str(seat.value))
                async with self.slips[table].post("/act", json=tap) as answer:
                    form = (await answer.json())["form"]
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT), self.shown:
                await self.shown.wait_for(lambda: self.states[str(table)] != before)
        return time.monotonic() - began


def process_facts(pid: int) -> tuple[float, float]:
    """Its peak memory in MB with its children's, and its own CPU seconds."""
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    peaks = (
        Path(f"/proc/{each}/status").read_text().split("VmHWM:")[1].split()[0]
        for each in (pid, *children)
    )
    return sum(map(int, peaks)) / 1000, sum(
        map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])
    ) / 100


async def measured(
    hall: Hall, served: HallProcess, results: int, rate: float, chance: Random
) -> dict[str, float]:
    async with AsyncExitStack() as stack:
        room, tables, deals = (
            Room(hall, served, stack),
            list(hall.event.round.tables),
            hall.event.setup.deals,
        )
        await asyncio.sleep(3)
        for table in tables:
            await room.seat(table)
        phones = room.phones
        await room.phone(page="screen")
        await room.phone(served.secret, page="desk", tab="round")
        while not room.states:
            await asyncio.sleep(1)
        # One table plays on, so that the round stays on the screen.
        playing = chance.sample(tables, min(len(tables) - 1, results // deals))
        delays: list[float] = []

        async def play(table: int) -> None:
            played: tuple[PlayedDeal, ...] = ()
            for _ in range(deals):
                await asyncio.sleep(chance.uniform(0, 2 * len(playing) / rate))
                played += (PlayedDeal(finish(*chance.sample(range(4), 4))),)
                delays.append(await room.report(table, played))

        began, (_, spent) = time.monotonic(), process_facts(served.process.pid)
        await asyncio.gather(*map(play, playing))
        megabytes, now_spent = process_facts(served.process.pid)
        return {
            "phones": phones,
            "results": len(delays),
            "median_s": round(statistics.median(delays), 2),
            "p99_s": round(statistics.quantiles(delays, n=100)[-1], 2),
            "megabytes": round(megabytes),
            "share_of_a_core": round((now_spent - spent) / (time.monotonic() - began), 2),
            "failed_requests": room.failures,
        }


def main(tables: int = 100, seed: int = 1, results: int = 400, rate: float = 10) -> None:
    """`rate` is of results a second. A real hall of 1,000 tables has two or three."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    chance = Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        hall, slowest = prepared(Path(folder), tables, 4, chance)
        with closing(HallProcess(Path(folder))) as served:
            figures = asyncio.run(measured(hall, served, results, rate, chance))
    print(json.dumps({"tables": tables, **figures, "slowest_draw_s": round(slowest, 2)}))


if __name__ == "__main__":
    typer.run(main)
