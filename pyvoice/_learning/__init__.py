"""What classifiers, searches and evaluations share."""
