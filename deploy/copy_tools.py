"""`copy_tools.py FOLDER` puts the programs that a check runs into the folder."""

import shutil
import sys

from bot.flux.kustomize import KUSTOMIZE_VERSION
from bot.render.helm import find_helm
from bot.tools import program

for tool in find_helm(), program("kustomize", "kustomize", KUSTOMIZE_VERSION):
    shutil.copy(tool, sys.argv[1])
