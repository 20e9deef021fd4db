PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
STAMP := $(VENV)/installed

.PHONY: verify test test-slow lint docs site gate vectors mutants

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
	$(BIN)/lint-imports --no-cache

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

# uv cannot prefer wheels, only insist on them. So a platform that lacks one gets a second try.
INSTALL = $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python \
	--editable '.$(if $(filter core,$*),,[$*])'

$(STAMP)-%: pyproject.toml | $(BIN)/uv
	@echo "Installing halfspec into $(VENV) ..."
	@$(INSTALL) --only-binary :all: || $(INSTALL)
	@touch $@
