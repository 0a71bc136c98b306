ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
ONLY_PYTHON := --ignore tests/browser --ignore tests/network --ignore tests/firmware

.PHONY: install demo demo-event test test-slow test-browser test-network test-firmware test-bookworm micropython lint bench mishaps soak damage resolve boot fit train train-bots voices

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/cardtable simulate

demo-event: install
	$(BIN)/cardtable event demo

# Some tests mostly wait, so four workers pay even on two cores.
test: install
	$(BIN)/pytest -q -n 4 --dist worksteal $(ONLY_PYTHON) -m "not slow"

# Whole deals in real time, through a rendered camera, or with many mishaps.
test-slow: install
	$(BIN)/pytest -q -n 4 --dist worksteal $(ONLY_PYTHON) -m slow

# Needs Chromium and Firefox. With SCREENSHOTS set to a folder, it saves every screen at each size.
test-browser: install
	$(BIN)/pytest -q -n 3 tests/browser

# Needs Mosquitto, and for one test root.
test-network: install
	$(BIN)/pytest -q -n 2 tests/network

# Needs npm. MicroPython's makers publish this WebAssembly build of it.
micropython: build/micropython/node_modules

build/micropython/node_modules:
	npm install --silent --prefix build/micropython @micropython/micropython-webassembly-pyscript@1.27.0

test-firmware: install micropython
	$(BIN)/pytest -q -n 2 tests/firmware

# On Bookworm, picamera2 holds the table to these versions, which differ in places.
test-bookworm: install
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --upgrade --no-deps \
		--target build/bookworm numpy==1.24.2 opencv-python-headless==4.11.0.86
	PYTHONPATH=build/bookworm $(BIN)/pytest -q -n 2 tests/vision tests/station/test_*setup.py tests/cli/test_watch.py

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cd hardware/firmware && ../../$(BIN)/mypy *.py
	$(BIN)/lint-imports

bench: install micropython
	$(BIN)/python -m benchmarks.table
	$(BIN)/python -m benchmarks.store
	$(BIN)/python -m benchmarks.commands
	$(BIN)/python -m benchmarks.camera
	$(BIN)/python -m benchmarks.vision
	$(BIN)/python -m benchmarks.films conditions
	$(BIN)/python -m benchmarks.films careless
	$(BIN)/python -m benchmarks.jokers
	$(BIN)/python -m benchmarks.bots
	$(BIN)/python -m benchmarks.ace
	$(BIN)/python -m benchmarks.strengths
	$(BIN)/python -m benchmarks.reasons
	$(BIN)/python -m benchmarks.coach guandan --deals 30
	$(BIN)/python -m benchmarks.coach shengji --deals 30
	$(BIN)/python -m benchmarks.ratings
	$(BIN)/python -m benchmarks.voice
	$(BIN)/python -m benchmarks.hall
	$(BIN)/python -m benchmarks.small_pads
	$(BIN)/python -m benchmarks.firmware

mishaps: install
	$(BIN)/python -m benchmarks.mishaps

soak: install micropython
	$(BIN)/python -m benchmarks.soak
	$(BIN)/python -m benchmarks.live_tape guandan
	$(BIN)/python -m benchmarks.live_match guandan
	$(BIN)/python -m benchmarks.live_picos guandan

damage: install
	$(BIN)/python -m tests.damage

resolve: install
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/python -m tests.resolve

# Needs root, and takes about an hour.
boot: install
	$(BIN)/python -m tests.boot

# Needs npm. It keeps the clips whose words are unchanged.
voices: install
	$(BIN)/python -m pip install --quiet --editable '.[voices]'
	$(BIN)/python -m controller.words.voicing

# RECORDINGS may name folders of real tables' evidence; see docs/tracker.md.
fit: install
	$(BIN)/python -m pip install --quiet --editable '.[train]'
	OMP_NUM_THREADS=1 $(BIN)/python -m controller.fitting $(RECORDINGS)

train-bots: install
	$(BIN)/python -m pip install --quiet --editable '.[train]'
	OMP_NUM_THREADS=1 $(BIN)/python -m controller.bots.training guandan
	OMP_NUM_THREADS=1 $(BIN)/python -m controller.bots.training guandan-ace
	OMP_NUM_THREADS=1 $(BIN)/python -m controller.bots.training shengji
	OMP_NUM_THREADS=1 $(BIN)/python -m controller.bots.training.beliefs guandan
	OMP_NUM_THREADS=1 $(BIN)/python -m controller.bots.training.beliefs shengji

train: install
	$(BIN)/python -m pip install --quiet --editable '.[train]'
	$(BIN)/python -m vision.training
