"""What Hetionet says of one concept: its metapaths, and its direct relations in words."""
