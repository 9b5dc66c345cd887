PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
RUN := $(VENV)/bin/python -m
# Each marks that the extra of its name is installed. The site needs far less than the tests do.
SITE := $(VENV)/.site
DEV := $(VENV)/.dev
ACTIONLINT := $(VENV)/actionlint
CHECKS := check-reader check-sdist check-oldest check-newest

export NO_MKDOCS_2_WARNING := 1

.PHONY: serve build test lint lint-workflow format bench calibrate setup clean check-install $(CHECKS)

serve: $(SITE)
	$(RUN) mkdocs serve --dev-addr 127.0.0.1:$(PORT)

# Never add -q: it makes a strict build pass despite warnings.
build: $(SITE)
	$(RUN) mkdocs build --strict

test: $(DEV)
	$(RUN) pytest -n auto --dist worksteal

lint: $(DEV)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy

lint-workflow: $(ACTIONLINT)
	$(ACTIONLINT)/bin/actionlint .github/workflows/*.yml

format: $(DEV)
	$(RUN) ruff check --fix-only
	$(RUN) ruff format

bench: $(DEV)
	$(RUN) scripts.benchmarks

calibrate: $(DEV)
	$(RUN) scripts.calibration

check-install: $(CHECKS)

# The site's pinned tools need not install on the newest Python.
$(filter-out check-newest,$(CHECKS)): $(DEV)
$(CHECKS):
	bash scripts/tools/check_install.sh $(@:check-%=%) $(abspath $(VENV))/bin/python

setup: $(DEV)

clean:
	rm -rf .cache dist site

$(ACTIONLINT):
	micromamba create --quiet --yes --prefix $(abspath $@) --channel conda-forge actionlint

$(SITE) $(DEV): $(VENV)/.%: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "bvlib needs Python 3.15 or later: make PYTHON=/path/to/python")'
	$(PYTHON) -m venv $(VENV)
	$(RUN) pip install --disable-pip-version-check -c constraints.txt -e ".[$*]"
	touch $@ $(SITE)
