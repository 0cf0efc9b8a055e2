"""The stand-in Revit's process: `desk.py EXTENSION RevitAPIUI.dll`. It answers one JSON call a line."""

import builtins
import json
import os
import sys
import time
import traceback
import webbrowser
from itertools import count
from pathlib import Path

import clr

EXTENSION, ASSEMBLY = map(Path, sys.argv[1:])
sys.path[:0] = [str(ASSEMBLY.parent), str(EXTENSION / "lib")]
clr.AddReference("RevitAPI")
clr.AddReference("RevitAPIUI")

from Autodesk.Revit import DB  # noqa: E402
from scenes import FOOT, Tunnel, net_list, point  # noqa: E402
from StandIn import Rig, User  # noqa: E402


class Desk:
    def open(self, **options):
        self.tunnel = Tunnel(**options)
        builtins.__revit__ = self.revit = User.Open(self.tunnel.rig.Document)
        self.select(self.tunnel.selectable())

    def close(self):
        builtins.__revit__ = User.Open(None)

    def remember(self, contract):
        """What the Contract button does, without waiting for the core."""
        from sectiongate_revit.memory import Memory

        Memory(self.tunnel.rig.Document).keep(contract=contract)

    def select(self, names):
        ids = net_list(DB.ElementId, (self.tunnel.named[name].Id for name in names))
        self.revit.ActiveUIDocument.Selection.SetElementIds(ids)

    def edit(self, method, *arguments):
        """Calls a method of the scene, as the user would change the model between two buttons."""
        getattr(self.tunnel, method)(*arguments)
        self.tunnel.rig.Rebuild()

    def forget_modules(self):
        for name in [name for name in sys.modules if name.startswith("sectiongate")]:
            del sys.modules[name]

    def hold_escape_from_case(self, number):
        from sectiongate_revit import mutation

        cases = count(1)
        mutation.escape_is_down = lambda: next(cases) >= number

    def attempt(self, expression, in_transaction=False):
        """What a direct call of the API gives, or the name of what it raises."""
        document = self.tunnel.rig.Document
        instance = self.tunnel.named["A"]
        names = {"DB": DB, "instance": instance, "lining": instance.GetParameters("lining")[0]}
        names |= {"point": point, "circle": self.tunnel.lining("A")[1]}
        transaction = DB.Transaction(document, "attempt")
        if in_transaction:
            transaction.Start()
        try:
            return str(eval(expression, names))
        except Exception as error:
            return type(error).__name__
        finally:
            if in_transaction:
                transaction.RollBack()

    def press(self, button, answers=(), picks=None):
        """Runs a button's script as pyRevit does, and reports what a user would then find."""
        rig, opened = self.tunnel.rig, []
        webbrowser.open = opened.append
        User.Dialogs.Clear()
        User.Answers.Clear()
        for answer in answers:
            User.Answers.Enqueue(answer)
        User.Picks = picks and net_list(DB.Element, (self.tunnel.named[name] for name in picks))
        User.LooksAt = None
        [script] = EXTENSION.glob(f"*.tab/*.panel/{button}.pushbutton/*script.py")
        before, regenerations, started = rig.Contents, rig.Regenerations, self.cpu_s()
        exec(compile(script.read_bytes(), str(script), "exec"), {"__file__": str(script)})
        add_in_cpu_s, core_cpu_s = (now - started[n] for n, now in enumerate(self.cpu_s()))
        selected = {str(number) for number in self.revit.ActiveUIDocument.Selection.GetElementIds()}
        return {
            "dialogs": [list(dialog) for dialog in User.Dialogs],
            "unanswered": list(User.Answers),
            "unchanged": rig.Contents == before and not rig.IsMidChange,
            "undo_steps": list(rig.UndoSteps),
            "regenerations": rig.Regenerations - regenerations,
            "selected": [name for name, element in self.tunnel.named.items() if str(element.Id) in selected],
            "looks_at_mm": User.LooksAt and in_mm(User.LooksAt),
            "opened": opened,
            "lofts": [loft_data(shape) for shape in self.shapes()],
            "add_in_cpu_s": add_in_cpu_s,
            "core_cpu_s": core_cpu_s,
        }

    def cpu_s(self):
        """Of this thread outside the scene, and of the cores that it started (not on Windows)."""
        return time.thread_time() - self.tunnel.drawing_s, sum(os.times()[2:4])

    def shapes(self):
        return DB.FilteredElementCollector(self.tunnel.rig.Document).OfClass(DB.DirectShape).ToElements()


def in_mm(point):
    return [round(feet * FOOT, 3) for feet in (point.X, point.Y, point.Z)]


def loft_data(shape):
    solids = list(shape.get_Geometry(DB.Options()))
    return {
        "name": shape.Name,
        "stamp": shape.ApplicationDataId,
        "comments": [parameter.AsString() for parameter in shape.GetParameters("Comments")],
        "volume_m3": sum(solid.Volume for solid in solids) * (FOOT / 1000) ** 3,
        "starts_mm": [[in_mm(point) for point in Rig.StartsOf(solid)] for solid in solids],
    }


if __name__ == "__main__":
    desk, replies = Desk(), sys.stdout
    calls, sys.stdin, sys.stdout = sys.stdin, None, None  # An add-in has no console to use.
    for line in calls:
        method, arguments, options = json.loads(line)
        try:
            reply = {"result": getattr(desk, method)(*arguments, **options)}
        except Exception:
            reply = {"failure": traceback.format_exc()}
        print(json.dumps(reply), file=replies, flush=True)
