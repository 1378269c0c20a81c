"""The parts of the cellars, which `house.cellars` puts together."""
