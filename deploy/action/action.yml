name: cozybot
description: Says before the merge whether a change would hang an install or break an upgrade.
branding: {icon: git-merge, color: blue}

inputs:
  path:
    description: The checkout to check, made with `fetch-depth` 0.
    default: .

outputs:
  conclusion:
    description: Either `success` or `failure`. Empty if there could be no verdict.
    value: ${{ steps.check.outputs.conclusion }}
  html:
    description: The path of the report as one page.
    value: ${{ steps.check.outputs.html }}
  json:
    description: The path of the report as JSON.
    value: ${{ steps.check.outputs.json }}
  sarif:
    description: The path of the findings as SARIF.
    value: ${{ steps.check.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.11"
        update-environment: false

    # With -I, Python imports nothing from the working folder, which holds the pull request's files.
    - id: install
      name: Install cozybot
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        source="$GITHUB_ACTION_PATH/../.."
        "$PYTHON" -I -m venv "$RUNNER_TEMP/cozybot/venv"
        "$RUNNER_TEMP/cozybot/venv/bin/python" -I -m pip install --quiet --disable-pip-version-check \
          --constraint "$source/constraints.txt" "$source"

    # GitHub lets a pull request read the base's caches, and write only its own.
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/cozybot/cache
        key: cozybot-${{ runner.os }}-${{ github.sha }}
        restore-keys: cozybot-${{ runner.os }}-

    - id: check
      name: Check the merge
      shell: bash
      working-directory: ${{ inputs.path }}
      run: |
        "$RUNNER_TEMP/cozybot/venv/bin/python" -I -m bot.action "$RUNNER_TEMP/cozybot"
