from crawling import read_page


def test_an_entry_tells_its_sort_its_package_and_that_its_uses_are_only_some(site):
    oven = "package oven\n\ntype Baker interface {\n\tBake() error\n}\n\nfunc New() Baker { return nil }\n"
    site.write({"seeds/a.go": oven, "seeds/b.txt": "pkg/rack/rack.go:3:func New() {}\n"}).build()
    text = " ".join(read_page(site, "book/symbols").text.split())
    assert "Bake method of Baker" in text
    assert "func New oven · func New pkg/rack" in text
    assert "Some uses func New · All mentions" in text
