"""From a study file to stored fits and scores."""
