# A GitHub Actions workflow that gates val.c. Copy it to .github/workflows/.
# Make the baseline once, by the gate's command below with --update-baseline, and commit it.
name: gate
on: [push, pull_request]
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install halfspec
        # Commit this file, with one line: the path of a wheel, or halfspec @ git+URL@COMMIT.
        # A repository variable would not do, since pull requests from forks get none.
        run: pip install --requirement requirements-gate.txt
      - name: Build
        run: cc -O2 -o val val.c
      - name: Gate
        run: halfspec gate --command ./val --baseline baseline.json --junit gate.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: gate-report
          path: gate.xml
