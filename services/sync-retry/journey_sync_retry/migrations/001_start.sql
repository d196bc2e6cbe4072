-- sync-retry keeps no tables of its own beyond the runtime's. Its state is in each owner's
-- graph_sync and graph_watches.
SELECT 1;
