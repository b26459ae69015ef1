"""What `explain` returns, and how it prints.

`layers` traces a row through a network, with `features` for each feature's part in a distance, and
`layer_sections` formats that trace. `sums` does both for naive Bayes and the blend. `sections`
chooses the precision, so that the printed arithmetic can be repeated on a calculator.
"""
