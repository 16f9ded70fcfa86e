"""One ModelAdmin for each entry in the menu."""
