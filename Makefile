PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
STAMP := $(VENV)/installed

.PHONY: verify test test-slow lint second-solver docs site gate vectors mutants

verify: $(STAMP)-core
	@$(BIN)/halfspec verify $(ARGS)

test: $(STAMP)-test
	$(BIN)/pytest -n auto -m "not slow" $(ARGS)

test-slow: $(STAMP)-test
	$(BIN)/pytest -n auto -m slow $(ARGS)

lint: $(STAMP)-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/vulture
	$(BIN)/lint-imports --no-cache

second-solver: $(STAMP)-test
	rm -rf build/smt
	$(BIN)/halfspec verify --smt build/smt $(ARGS)
	$(BIN)/python benchmarks/second_solver.py build/smt

docs: $(STAMP)-core
	$(BIN)/halfspec claims --markdown > $(VENV)/claims.md
	mv $(VENV)/claims.md docs/reference/claims.md

site: $(STAMP)-docs
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env docs build/manual

gate: $(STAMP)-core
	$(BIN)/halfspec gate --command '$(BIN)/halfspec serve' $(ARGS)

vectors: $(STAMP)-core
	$(BIN)/halfspec vectors halfspec/_gate/stored

mutants: $(STAMP)-mutants
	$(BIN)/python benchmarks/mutants.py $(ARGS)

$(BIN)/uv:
	@echo "Making $(VENV) ..."
	@$(PYTHON) -m venv $(VENV)
	@$(BIN)/pip install --quiet --disable-pip-version-check uv

PACKAGE = --editable '.$(if $(filter core,$*),,[$*])'
UV_INSTALL = $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python $(PACKAGE)

# uv is much faster, but reads none of pip's settings, so it would go round a mirror that they name.
# It cannot prefer wheels, only insist on them, so a platform that lacks one gets a second try.
$(STAMP)-%: pyproject.toml | $(BIN)/uv
	@echo "Installing halfspec into $(VENV) ..."
	@if $(BIN)/pip config list | grep -Eq '\.(index-url|no-index)='; then \
		$(BIN)/pip install --quiet --disable-pip-version-check --prefer-binary $(PACKAGE); \
	else \
		$(UV_INSTALL) --only-binary :all: || $(UV_INSTALL); \
	fi
	@touch $@
