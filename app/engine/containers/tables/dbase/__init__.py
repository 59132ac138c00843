"""dBase and FoxPro tables, which are also the attributes of shapefiles."""
