"""An import-linter contract: some modules may import only each other and the standard library."""

import sys

from importlinter import Contract, ContractCheck, fields, output


class StandardLibraryOnly(Contract):
    modules = fields.ListField(subfield=fields.StringField())

    def check(self, graph, verbose):
        strays = [
            f"{module} imports {imported}"
            for module in self.modules
            for imported in graph.find_modules_directly_imported_by(module)
            if imported not in self.modules and imported not in sys.stdlib_module_names
        ]
        return ContractCheck(kept=not strays, metadata={"strays": strays})

    def render_broken_contract(self, check):
        for stray in check.metadata["strays"]:
            output.print_error(stray)
