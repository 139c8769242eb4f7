"""Small questions about lines and syntax trees that every floor asks. It imports only the standard library."""
