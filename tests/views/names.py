SCRIPT = "</script><img src=x onerror=alert(1)>"
FORMULA = "=1+1"
MATHS = r"$\frac$"
LONG_COLUMN = "characteristics_ch1.molecular_subtype_by_pathology"
# Not in alphabetical order, and alike at both ends.
LONG_GROUPS = [f"Luminal tumours of the {size} kind, before any treatment" for size in ("small", "large")]
