const MAX_PAGE_SIZE = 100;
/** More than this is of no use in a menu. */
const MAX_ITEMS = 2_000;

/** The items of a paged list, for a menu. */
export async function readAllPages<Page extends { next_offset: number | null }, Item>(
  read: (query: { offset: number; limit: number }) => Promise<Page>,
  itemsOf: (page: Page) => Item[],
): Promise<Item[]> {
  const items: Item[] = [];
  for (let offset: number | null = 0; offset !== null && offset < MAX_ITEMS;) {
    const page: Page = await read({ offset, limit: MAX_PAGE_SIZE });
    items.push(...itemsOf(page));
    offset = page.next_offset;
  }
  return items;
}
