# Copy this to .github/workflows/ in the repository that holds gate.toml, gate.lock and gate.recording.json.
# Set the repository variable SECTIONGATE_SOURCE to a wheel's path or a git+https address of sectiongate.
name: sectiongate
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
      - run: pip install "$SOURCE"
        env:
          SOURCE: ${{ vars.SECTIONGATE_SOURCE }}
      - run: sectiongate check gate.toml --locked --recording gate.recording.json
      # Delete this step if work may be merged before a person has approved it.
      - run: sectiongate verify gate.toml --approved
      - if: always() && hashFiles('gate-results/summary.md') != ''
        run: cat gate-results/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: gate-results
          path: gate-results
