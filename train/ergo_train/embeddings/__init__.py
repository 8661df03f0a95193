"""ConvE embeddings of a graph, for inferring the edges that it lacks."""
