PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint bench mishaps soak train train-bots

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/cardtable simulate

# Some tests mostly wait, so four workers pay even on two cores.
test: install
	$(BIN)/pytest -q -n 4 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	$(BIN)/python -m benchmarks.table
	$(BIN)/python -m benchmarks.store
	$(BIN)/python -m benchmarks.camera
	$(BIN)/python -m benchmarks.vision
	$(BIN)/python -m benchmarks.jokers
	$(BIN)/python -m benchmarks.bots

mishaps: install
	$(BIN)/python -m benchmarks.mishaps

soak: install
	$(BIN)/python -m benchmarks.soak
	$(BIN)/python -m benchmarks.live_tape guandan

train-bots: install
	OMP_NUM_THREADS=1 $(BIN)/python -m controller.bots.training guandan
	OMP_NUM_THREADS=1 $(BIN)/python -m controller.bots.training shengji

train: install
	$(BIN)/python -m pip install --quiet --editable '.[train]'
	$(BIN)/python -m vision.training
