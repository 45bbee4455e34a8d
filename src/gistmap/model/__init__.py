"""The topic tree, the table of parts, the classifier, and the result that joins them."""
