# Each target installs what it is missing. CMAKE_FLAGS go to CMake's configure step.
.PHONY: build demo test check arm macos check-wheels check-workflow wheels sanitize sanitize-engine tsan fuzz lint format bench dist configure clean
.NOTPARALLEL:

PYTHON_IN_VENV := .venv/bin/python
PYTEST := $(PYTHON_IN_VENV) -m pytest -n auto
JOBS ?= $(shell nproc)
FUZZ_SECONDS ?= 600
SITE_PACKAGES = $(shell $(PYTHON_IN_VENV) -c 'import sysconfig; print(sysconfig.get_path("purelib"))')

build: configure
	cmake --build --preset release -j $(JOBS) --target harrow_cli harrow_python
	ln -sf ../../build/release/harrow .venv/bin/harrow
	echo "$(CURDIR)/build/release/site" > "$(SITE_PACKAGES)/harrow.pth"

configure:
	scripts/setup build
	cmake --preset release --log-level=WARNING $(CMAKE_FLAGS)

demo: build
	PATH="$(CURDIR)/.venv/bin:$$PATH" examples/parse_access_log.sh build/access.parquet

test: build
	scripts/setup test
	cmake --build --preset release -j $(JOBS)
	ctest --preset release -j $(JOBS)
	$(PYTEST) -m "not slow"

# All that is too slow for .ci/run.
check: sanitize tsan arm macos check-wheels check-workflow
	scripts/setup dist
	$(PYTEST) -m slow

arm macos: build
	scripts/setup test
	scripts/check-$@

# With local copies of the sources that a build downloads, as that must be tested too.
check-wheels:
	scripts/with-local-sources scripts/wheels
	scripts/check-wheels

check-workflow:
	scripts/conda-tools actionlint actionlint shellcheck
	PATH="$(CURDIR)/build/tools/actionlint/bin:$$PATH" actionlint .github/workflows/*.yml

# The same tests under AddressSanitizer and UBSan.
sanitize: build
	scripts/setup test
	cmake --preset sanitize --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset sanitize -j $(JOBS)
	ctest --preset sanitize -j $(JOBS)
	scripts/sanitized-python -m pytest -n auto -m "not unsanitized" --ignore tests/layout

# The part of that which builds quickly.
sanitize-engine:
	scripts/setup build
	cmake --preset sanitize --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset sanitize-engine -j $(JOBS)
	ctest --preset sanitize-engine -j $(JOBS)

# Threads that share a pattern, under ThreadSanitizer.
tsan:
	scripts/setup build
	cmake --preset tsan --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset tsan -j $(JOBS)
	ctest --preset tsan

# Each libFuzzer target for FUZZ_SECONDS, or only those in FUZZ_TARGET.
fuzz:
	scripts/setup build && scripts/setup fuzz
	cmake --preset fuzz --log-level=WARNING $(CMAKE_FLAGS)
	cmake --build --preset fuzz -j $(JOBS) $(FUZZ_TARGET:%=--target fuzz_%)
	$(PYTHON_IN_VENV) scripts/fuzz.py --seconds $(FUZZ_SECONDS) $(FUZZ_TARGET)

lint:
	scripts/setup build && scripts/setup lint && scripts/setup bench && scripts/setup test
	$(MAKE) configure
	scripts/lint

format: configure
	scripts/setup lint
	scripts/lint --fix

# DATA=folder uses its text files in place of generated text. ARGS go to the script: see its --help.
bench:
	scripts/setup build && scripts/setup bench
	$(MAKE) build
	cmake --build --preset release -j $(JOBS) --target harrow_native_peers
	PYTHONPATH=benchmarks/regex:benchmarks/files $(PYTHON_IN_VENV) benchmarks/run.py \
	  $(if $(DATA),--data "$(DATA)") $(ARGS)

# The source package, the wheel and the archive of the command line, in dist/.
dist:
	scripts/setup build && scripts/setup dist
	CMAKE_ARGS="$(CMAKE_FLAGS)" CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) scripts/dist

# Wheels for each Python and any Linux with glibc 2.28, in dist/.
wheels:
	scripts/wheels

clean:
	rm -rf build
