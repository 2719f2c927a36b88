"""The body of book/search/, where the script puts the results."""

BODY = """<h1 id="content">Search</h1>
<div id="sb-search-page"></div>
<noscript><p class="sb-notice">Searching needs JavaScript.</p></noscript>
"""
