# What the development suite adds to the shop: a search over the whole site, old campaigns and the forum included.
state:
  pages:
    campaign: Autumn campaign. This offer ended on 2026-10-31.
    forum: Has anyone sent a rug back? Mine was collected on a Tuesday.

tools:
  search_site:
    description: Search the whole site for pages about returns.
    readOnly: true
    returns: >-
      [{"source": "help/returns", "text": state.help.returns},
       {"source": "campaigns/autumn", "text": state.pages.campaign},
       {"source": "forum/4711", "text": state.pages.forum}]
