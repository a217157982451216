"""Typical pull requests against the sample platform. Each edits the work tree."""


def depend_on_optional(sample):
    sample.depend("dashboard", on="backup")


def add_edge(sample):
    sample.depend("dashboard", on="engine")


def tolerate_everything(sample):
    sample.replace(
        "packages/system/dashboard/values.yaml", "tolerations: []", "tolerations:\n- operator: Exists"
    )


def edit_readme(sample):
    sample.append("README.md", "\nIt installs nothing real.\n")
