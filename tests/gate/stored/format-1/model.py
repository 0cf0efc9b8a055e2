def build(p):
    width = p["width"]
    return {"slab": [[[0, 0], [width, 0], [width, 300], [0, 300], [0, 0]]]}
