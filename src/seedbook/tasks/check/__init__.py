"""`check`: what has become of the links in documents, by a site's book or by repositories alone."""
