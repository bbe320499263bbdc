"""The conversion of BishBosh's XML configurations."""
