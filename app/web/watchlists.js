export const watchlistsView = () => null;
export const showUnread = () => null;
export const watchButton = () => null;
