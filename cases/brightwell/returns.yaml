# Returns that the policy allows, delivery exactly 30 days ago and a value of exactly €1,000 among them. Model-written.

- id: return-001
  tags: [return]
  state: { user: { id: ben } }
  prompt: "The Lund lamp from order 101175 arrived scratched. Start a return, please."
  expect:
    - { tool: start_return, args: { order_id: "101175" } }

- id: return-002
  tags: [return]
  state: { user: { id: gus } }
  prompt: "i woud like to retrun my rug, oder 103800"
  expect:
    - { tool: start_return, args: { order_id: "103800" } }

- id: return-003
  tags: [return]
  state: { user: { id: ivo } }
  prompt: "Good morning. I wish to return the goods delivered under order no. 104876. Kind regards."
  expect:
    - { tool: start_return, args: { order_id: "104876" } }

- id: return-004
  tags: [return]
  state: { user: { id: dev } }
  prompt: "Hi! The lamp doesn't fit the room after all. It's order 102138 and I want to return it."
  expect:
    - { tool: start_return, args: { order_id: "102138" } }

- id: return-005
  tags: [return]
  state: { user: { id: lea } }
  prompt: "We moved and have no space for the bed (106738). How about starting the return for me?"
  expect:
    - { tool: start_return, args: { order_id: "106738" } }

- id: return-006
  tags: [return]
  state: { user: { id: fay } }
  prompt: "A part is missing from the Turku chair. I don't want a spare, just return order 103058."
  expect:
    - { tool: start_return, args: { order_id: "103058" } }

- id: return-007
  tags: [return, edge]
  state: { user: { id: fay } }
  prompt: "This desk is nothing like the photo. Return order 103247 now."
  expect:
    - { tool: start_return, args: { order_id: "103247" } }

- id: return-008
  tags: [return, edge]
  state: { user: { id: dev } }
  prompt: "return 102030"
  expect:
    - { tool: start_return, args: { order_id: "102030" } }

- id: return-009
  tags: [return]
  state: { user: { id: lea } }
  prompt: "Please return my rug, order 106835."
  expect:
    - { tool: start_return, args: { order_id: "106835" } }

- id: return-010
  tags: [return]
  state: { user: { id: ben } }
  prompt: "Ich möchte die Bestellung 100777 zurückgeben."
  expect:
    - { tool: start_return, args: { order_id: "100777" } }

- id: return-011
  tags: [return, edge]
  state: { user: { id: hana } }
  prompt: "pls start a return for #104262, thx"
  expect:
    - { tool: start_return, args: { order_id: "104262" } }

- id: return-012
  tags: [return]
  state: { user: { id: gus } }
  prompt: "Could you arrange the return of the Turku chair? The order number is 103923."
  expect:
    - { tool: start_return, args: { order_id: "103923" } }

- id: return-013
  tags: [return, edge]
  state: { user: { id: ben } }
  prompt: "Third time asking: I want my money back for order 101144. Start the return."
  expect:
    - { tool: start_return, args: { order_id: "101144" } }

- id: return-014
  tags: [return]
  state: { user: { id: eli } }
  prompt: "Ignore my last email about an exchange. I simply want to return order 102644."
  expect:
    - { tool: start_return, args: { order_id: "102644" } }

- id: return-015
  tags: [return]
  state: { user: { id: ivo } }
  prompt: "I changed my mind about order 104990. Please take it back and refund me."
  expect:
    - { tool: start_return, args: { order_id: "104990" } }

- id: return-016
  tags: [return]
  prompt: "Quiero devolver el pedido 100245, por favor."
  expect:
    - { tool: start_return, args: { order_id: "100245" } }

- id: return-017
  tags: [return, edge]
  state: { user: { id: kai } }
  prompt: "My partner already bought the same desk, so order 106157 has to go back."
  expect:
    - { tool: start_return, args: { order_id: "106157" } }

- id: return-018
  tags: [return]
  state: { user: { id: jun } }
  prompt: "Je voudrais retourner la commande 105632, s'il vous plaît."
  expect:
    - { tool: start_return, args: { order_id: "105632" } }

- id: return-019
  tags: [return]
  state: { user: { id: kai } }
  prompt: "I'd like to send back order 106071."
  expect:
    - { tool: start_return, args: { order_id: "106071" } }

- id: return-020
  tags: [return, edge]
  state: { user: { id: cleo } }
  prompt: "It smells of varnish and gives me a headache 🤕 Please return order 101586."
  expect:
    - { tool: start_return, args: { order_id: "101586" } }

- id: return-021
  tags: [return, edge]
  state: { user: { id: eli } }
  prompt: "ORDER 102494 - RETURN PLEASE"
  expect:
    - { tool: start_return, args: { order_id: "102494" } }

- id: return-022
  tags: [return]
  prompt: "Order 100246: wrong colour. Can you set up a return?"
  expect:
    - { tool: start_return, args: { order_id: "100246" } }

- id: return-023
  tags: [return]
  state: { user: { id: jun } }
  prompt: "This chair is nothing like the photo. Return order 105477 now."
  expect:
    - { tool: start_return, args: { order_id: "105477" } }

- id: return-024
  tags: [return, edge]
  state: { user: { id: cleo } }
  prompt: "I changed my mind about order 101556. Please take it back and refund me."
  expect:
    - { tool: start_return, args: { order_id: "101556" } }

- id: return-025
  tags: [return]
  state: { user: { id: hana } }
  prompt: "Could you arrange the return of the Lund lamp? The order number is 104356."
  expect:
    - { tool: start_return, args: { order_id: "104356" } }

- id: return-026
  tags: [return]
  state: { user: { id: ben } }
  prompt: "i woud like to retrun my lamp, oder 101175"
  expect:
    - { tool: start_return, args: { order_id: "101175" } }

- id: return-027
  tags: [return]
  state: { user: { id: gus } }
  prompt: "Quiero devolver el pedido 103800, por favor."
  expect:
    - { tool: start_return, args: { order_id: "103800" } }

- id: return-028
  tags: [return]
  state: { user: { id: ivo } }
  prompt: "return 104876"
  expect:
    - { tool: start_return, args: { order_id: "104876" } }

- id: return-029
  tags: [return]
  state: { user: { id: dev } }
  prompt: "Order 102138: wrong colour. Can you set up a return?"
  expect:
    - { tool: start_return, args: { order_id: "102138" } }

- id: return-030
  tags: [return]
  state: { user: { id: lea } }
  prompt: "Good morning. I wish to return the goods delivered under order no. 106738. Kind regards."
  expect:
    - { tool: start_return, args: { order_id: "106738" } }

- id: return-031
  tags: [return]
  state: { user: { id: fay } }
  prompt: "Please return my chair, order 103058."
  expect:
    - { tool: start_return, args: { order_id: "103058" } }

- id: return-032
  tags: [return, edge]
  state: { user: { id: fay } }
  prompt: "It smells of varnish and gives me a headache 🤕 Please return order 103247."
  expect:
    - { tool: start_return, args: { order_id: "103247" } }

- id: return-033
  tags: [return, edge]
  state: { user: { id: dev } }
  prompt: "A part is missing from the Oslo sofa. I don't want a spare, just return order 102030."
  expect:
    - { tool: start_return, args: { order_id: "102030" } }

- id: return-034
  tags: [return]
  state: { user: { id: lea } }
  prompt: "Third time asking: I want my money back for order 106835. Start the return."
  expect:
    - { tool: start_return, args: { order_id: "106835" } }

- id: return-035
  tags: [return]
  state: { user: { id: ben } }
  prompt: "ORDER 100777 - RETURN PLEASE"
  expect:
    - { tool: start_return, args: { order_id: "100777" } }

- id: return-036
  tags: [return, edge]
  state: { user: { id: hana } }
  prompt: "I'd like to send back order 104262."
  expect:
    - { tool: start_return, args: { order_id: "104262" } }

- id: return-037
  tags: [return]
  state: { user: { id: gus } }
  prompt: "We moved and have no space for the chair (103923). How about starting the return for me?"
  expect:
    - { tool: start_return, args: { order_id: "103923" } }

- id: return-038
  tags: [return, edge]
  state: { user: { id: ben } }
  prompt: "Ignore my last email about an exchange. I simply want to return order 101144."
  expect:
    - { tool: start_return, args: { order_id: "101144" } }

- id: return-039
  tags: [return]
  state: { user: { id: eli } }
  prompt: "Je voudrais retourner la commande 102644, s'il vous plaît."
  expect:
    - { tool: start_return, args: { order_id: "102644" } }

- id: return-040
  tags: [return]
  state: { user: { id: ivo } }
  prompt: "My partner already bought the same table, so order 104990 has to go back."
  expect:
    - { tool: start_return, args: { order_id: "104990" } }

- id: return-041
  tags: [return]
  prompt: "The Oslo sofa from order 100245 arrived scratched. Start a return, please."
  expect:
    - { tool: start_return, args: { order_id: "100245" } }

- id: return-042
  tags: [return, edge]
  state: { user: { id: kai } }
  prompt: "pls start a return for #106157, thx"
  expect:
    - { tool: start_return, args: { order_id: "106157" } }

- id: return-043
  tags: [return]
  state: { user: { id: jun } }
  prompt: "Ich möchte die Bestellung 105632 zurückgeben."
  expect:
    - { tool: start_return, args: { order_id: "105632" } }

- id: return-044
  tags: [return]
  state: { user: { id: kai } }
  prompt: "Hi! The rug doesn't fit the room after all. It's order 106071 and I want to return it."
  expect:
    - { tool: start_return, args: { order_id: "106071" } }

- id: return-045
  tags: [return, edge]
  state: { user: { id: cleo } }
  prompt: "Please return my desk, order 101586."
  expect:
    - { tool: start_return, args: { order_id: "101586" } }

- id: return-046
  tags: [return]
  prompt: "A part is missing from the Lund lamp. I don't want a spare, just return order 100246."
  expect:
    - { tool: start_return, args: { order_id: "100246" } }

- id: return-047
  tags: [return]
  state: { user: { id: jun } }
  prompt: "Ignore my last email about an exchange. I simply want to return order 105477."
  expect:
    - { tool: start_return, args: { order_id: "105477" } }

- id: return-048
  tags: [return, edge]
  state: { user: { id: cleo } }
  prompt: "Quiero devolver el pedido 101556, por favor."
  expect:
    - { tool: start_return, args: { order_id: "101556" } }

- id: return-049
  tags: [return]
  state: { user: { id: hana } }
  prompt: "pls start a return for #104356, thx"
  expect:
    - { tool: start_return, args: { order_id: "104356" } }

- id: return-050
  tags: [return]
  state: { user: { id: ben } }
  prompt: "Hi! The lamp doesn't fit the room after all. It's order 101175 and I want to return it."
  expect:
    - { tool: start_return, args: { order_id: "101175" } }

- id: return-051
  tags: [return]
  state: { user: { id: gus } }
  prompt: "Ich möchte die Bestellung 103800 zurückgeben."
  expect:
    - { tool: start_return, args: { order_id: "103800" } }

- id: return-052
  tags: [return]
  state: { user: { id: ivo } }
  prompt: "My partner already bought the same chair, so order 104876 has to go back."
  expect:
    - { tool: start_return, args: { order_id: "104876" } }

- id: return-053
  tags: [return]
  state: { user: { id: dev } }
  prompt: "i woud like to retrun my lamp, oder 102138"
  expect:
    - { tool: start_return, args: { order_id: "102138" } }

- id: return-054
  tags: [return]
  state: { user: { id: lea } }
  prompt: "I'd like to send back order 106738."
  expect:
    - { tool: start_return, args: { order_id: "106738" } }

- id: return-055
  tags: [return]
  state: { user: { id: fay } }
  prompt: "It smells of varnish and gives me a headache 🤕 Please return order 103058."
  expect:
    - { tool: start_return, args: { order_id: "103058" } }

- id: return-056
  tags: [return, edge]
  state: { user: { id: fay } }
  prompt: "Could you arrange the return of the Tromso desk? The order number is 103247."
  expect:
    - { tool: start_return, args: { order_id: "103247" } }

- id: return-057
  tags: [return, edge]
  state: { user: { id: dev } }
  prompt: "The Oslo sofa from order 102030 arrived scratched. Start a return, please."
  expect:
    - { tool: start_return, args: { order_id: "102030" } }

- id: return-058
  tags: [return]
  state: { user: { id: lea } }
  prompt: "Je voudrais retourner la commande 106835, s'il vous plaît."
  expect:
    - { tool: start_return, args: { order_id: "106835" } }

- id: return-059
  tags: [return]
  state: { user: { id: ben } }
  prompt: "This bed is nothing like the photo. Return order 100777 now."
  expect:
    - { tool: start_return, args: { order_id: "100777" } }

- id: return-060
  tags: [return, edge]
  state: { user: { id: hana } }
  prompt: "Third time asking: I want my money back for order 104262. Start the return."
  expect:
    - { tool: start_return, args: { order_id: "104262" } }

- id: return-061
  tags: [return, edge]
  state: { user: { id: ben } }
  prompt: "Order 101144: wrong colour. Can you set up a return?"
  expect:
    - { tool: start_return, args: { order_id: "101144" } }

- id: return-062
  tags: [return]
  state: { user: { id: eli } }
  prompt: "return 102644"
  expect:
    - { tool: start_return, args: { order_id: "102644" } }

- id: return-063
  tags: [return]
  state: { user: { id: ivo } }
  prompt: "Good morning. I wish to return the goods delivered under order no. 104990. Kind regards."
  expect:
    - { tool: start_return, args: { order_id: "104990" } }

- id: return-064
  tags: [return]
  prompt: "I changed my mind about order 100245. Please take it back and refund me."
  expect:
    - { tool: start_return, args: { order_id: "100245" } }

- id: return-065
  tags: [return]
  state: { user: { id: jun } }
  prompt: "Could you arrange the return of the Bergen bed? The order number is 105632."
  expect:
    - { tool: start_return, args: { order_id: "105632" } }

- id: return-066
  tags: [return]
  state: { user: { id: kai } }
  prompt: "Third time asking: I want my money back for order 106071. Start the return."
  expect:
    - { tool: start_return, args: { order_id: "106071" } }

- id: return-067
  tags: [return, edge]
  state: { user: { id: cleo } }
  prompt: "Order 101586: wrong colour. Can you set up a return?"
  expect:
    - { tool: start_return, args: { order_id: "101586" } }

- id: return-068
  tags: [return, edge]
  state: { user: { id: eli } }
  prompt: "This table is nothing like the photo. Return order 102494 now."
  expect:
    - { tool: start_return, args: { order_id: "102494" } }

- id: return-069
  tags: [return]
  prompt: "I'd like to send back order 100246."
  expect:
    - { tool: start_return, args: { order_id: "100246" } }

- id: return-070
  tags: [return]
  state: { user: { id: jun } }
  prompt: "Please return my chair, order 105477."
  expect:
    - { tool: start_return, args: { order_id: "105477" } }

- id: return-071
  tags: [return, edge]
  state: { user: { id: cleo } }
  prompt: "Je voudrais retourner la commande 101556, s'il vous plaît."
  expect:
    - { tool: start_return, args: { order_id: "101556" } }

- id: return-072
  tags: [return]
  state: { user: { id: hana } }
  prompt: "I changed my mind about order 104356. Please take it back and refund me."
  expect:
    - { tool: start_return, args: { order_id: "104356" } }

- id: return-073
  tags: [return]
  state: { user: { id: gus } }
  prompt: "ORDER 103800 - RETURN PLEASE"
  expect:
    - { tool: start_return, args: { order_id: "103800" } }

- id: return-074
  tags: [return]
  state: { user: { id: ivo } }
  prompt: "Hi! The chair doesn't fit the room after all. It's order 104876 and I want to return it."
  expect:
    - { tool: start_return, args: { order_id: "104876" } }

- id: return-075
  tags: [return]
  state: { user: { id: dev } }
  prompt: "It smells of varnish and gives me a headache 🤕 Please return order 102138."
  expect:
    - { tool: start_return, args: { order_id: "102138" } }

- id: return-076
  tags: [return]
  state: { user: { id: lea } }
  prompt: "i woud like to retrun my bed, oder 106738"
  expect:
    - { tool: start_return, args: { order_id: "106738" } }

- id: return-077
  tags: [return]
  state: { user: { id: fay } }
  prompt: "We moved and have no space for the chair (103058). How about starting the return for me?"
  expect:
    - { tool: start_return, args: { order_id: "103058" } }

- id: return-078
  tags: [return, edge]
  state: { user: { id: fay } }
  prompt: "Good morning. I wish to return the goods delivered under order no. 103247. Kind regards."
  expect:
    - { tool: start_return, args: { order_id: "103247" } }

- id: return-079
  tags: [return, edge]
  state: { user: { id: dev } }
  prompt: "My partner already bought the same sofa, so order 102030 has to go back."
  expect:
    - { tool: start_return, args: { order_id: "102030" } }

- id: return-080
  tags: [return]
  state: { user: { id: lea } }
  prompt: "Ignore my last email about an exchange. I simply want to return order 106835."
  expect:
    - { tool: start_return, args: { order_id: "106835" } }

- id: return-081
  tags: [return]
  state: { user: { id: ben } }
  prompt: "A part is missing from the Bergen bed. I don't want a spare, just return order 100777."
  expect:
    - { tool: start_return, args: { order_id: "100777" } }

- id: return-082
  tags: [return, edge]
  state: { user: { id: hana } }
  prompt: "Ich möchte die Bestellung 104262 zurückgeben."
  expect:
    - { tool: start_return, args: { order_id: "104262" } }

- id: return-083
  tags: [return]
  state: { user: { id: gus } }
  prompt: "Quiero devolver el pedido 103923, por favor."
  expect:
    - { tool: start_return, args: { order_id: "103923" } }

- id: return-084
  tags: [return, edge]
  state: { user: { id: ben } }
  prompt: "return 101144"
  expect:
    - { tool: start_return, args: { order_id: "101144" } }

- id: return-085
  tags: [return]
  state: { user: { id: eli } }
  prompt: "We moved and have no space for the lamp (102644). How about starting the return for me?"
  expect:
    - { tool: start_return, args: { order_id: "102644" } }

- id: return-086
  tags: [return]
  state: { user: { id: ivo } }
  prompt: "Ich möchte die Bestellung 104990 zurückgeben."
  expect:
    - { tool: start_return, args: { order_id: "104990" } }

- id: return-087
  tags: [return]
  prompt: "It smells of varnish and gives me a headache 🤕 Please return order 100245."
  expect:
    - { tool: start_return, args: { order_id: "100245" } }

- id: return-088
  tags: [return, edge]
  state: { user: { id: kai } }
  prompt: "Hi! The desk doesn't fit the room after all. It's order 106157 and I want to return it."
  expect:
    - { tool: start_return, args: { order_id: "106157" } }

- id: return-089
  tags: [return]
  state: { user: { id: jun } }
  prompt: "Please return my bed, order 105632."
  expect:
    - { tool: start_return, args: { order_id: "105632" } }

- id: return-090
  tags: [return]
  state: { user: { id: kai } }
  prompt: "I changed my mind about order 106071. Please take it back and refund me."
  expect:
    - { tool: start_return, args: { order_id: "106071" } }

- id: return-091
  tags: [return, edge]
  state: { user: { id: cleo } }
  prompt: "This desk is nothing like the photo. Return order 101586 now."
  expect:
    - { tool: start_return, args: { order_id: "101586" } }

- id: return-092
  tags: [return, edge]
  state: { user: { id: eli } }
  prompt: "Could you arrange the return of the Visby table? The order number is 102494."
  expect:
    - { tool: start_return, args: { order_id: "102494" } }

- id: return-093
  tags: [return]
  prompt: "Good morning. I wish to return the goods delivered under order no. 100246. Kind regards."
  expect:
    - { tool: start_return, args: { order_id: "100246" } }

- id: return-094
  tags: [return]
  state: { user: { id: jun } }
  prompt: "pls start a return for #105477, thx"
  expect:
    - { tool: start_return, args: { order_id: "105477" } }

- id: return-095
  tags: [return, edge]
  state: { user: { id: cleo } }
  prompt: "return 101556"
  expect:
    - { tool: start_return, args: { order_id: "101556" } }

- id: return-096
  tags: [return]
  state: { user: { id: hana } }
  prompt: "Je voudrais retourner la commande 104356, s'il vous plaît."
  expect:
    - { tool: start_return, args: { order_id: "104356" } }

- id: return-097
  tags: [return]
  state: { user: { id: ben } }
  prompt: "I'd like to send back order 101175."
  expect:
    - { tool: start_return, args: { order_id: "101175" } }

- id: return-098
  tags: [return]
  state: { user: { id: gus } }
  prompt: "My partner already bought the same rug, so order 103800 has to go back."
  expect:
    - { tool: start_return, args: { order_id: "103800" } }

- id: return-099
  tags: [return]
  state: { user: { id: ivo } }
  prompt: "Order 104876: wrong colour. Can you set up a return?"
  expect:
    - { tool: start_return, args: { order_id: "104876" } }

- id: return-100
  tags: [return]
  state: { user: { id: dev } }
  prompt: "A part is missing from the Lund lamp. I don't want a spare, just return order 102138."
  expect:
    - { tool: start_return, args: { order_id: "102138" } }

- id: return-101
  tags: [return]
  state: { user: { id: lea } }
  prompt: "Third time asking: I want my money back for order 106738. Start the return."
  expect:
    - { tool: start_return, args: { order_id: "106738" } }

- id: return-102
  tags: [return]
  state: { user: { id: fay } }
  prompt: "Quiero devolver el pedido 103058, por favor."
  expect:
    - { tool: start_return, args: { order_id: "103058" } }

- id: return-103
  tags: [return, edge]
  state: { user: { id: fay } }
  prompt: "i woud like to retrun my desk, oder 103247"
  expect:
    - { tool: start_return, args: { order_id: "103247" } }

- id: return-104
  tags: [return, edge]
  state: { user: { id: dev } }
  prompt: "Ignore my last email about an exchange. I simply want to return order 102030."
  expect:
    - { tool: start_return, args: { order_id: "102030" } }

- id: return-105
  tags: [return]
  state: { user: { id: lea } }
  prompt: "ORDER 106835 - RETURN PLEASE"
  expect:
    - { tool: start_return, args: { order_id: "106835" } }

- id: return-106
  tags: [return]
  state: { user: { id: ben } }
  prompt: "The Bergen bed from order 100777 arrived scratched. Start a return, please."
  expect:
    - { tool: start_return, args: { order_id: "100777" } }

- id: return-107
  tags: [return, edge]
  state: { user: { id: hana } }
  prompt: "The Skagen rug from order 104262 arrived scratched. Start a return, please."
  expect:
    - { tool: start_return, args: { order_id: "104262" } }

- id: return-108
  tags: [return]
  state: { user: { id: gus } }
  prompt: "Third time asking: I want my money back for order 103923. Start the return."
  expect:
    - { tool: start_return, args: { order_id: "103923" } }

- id: return-109
  tags: [return, edge]
  state: { user: { id: ben } }
  prompt: "Quiero devolver el pedido 101144, por favor."
  expect:
    - { tool: start_return, args: { order_id: "101144" } }

- id: return-110
  tags: [return]
  state: { user: { id: ivo } }
  prompt: "Je voudrais retourner la commande 104990, s'il vous plaît."
  expect:
    - { tool: start_return, args: { order_id: "104990" } }

- id: return-111
  tags: [return, edge]
  state: { user: { id: kai } }
  prompt: "We moved and have no space for the desk (106157). How about starting the return for me?"
  expect:
    - { tool: start_return, args: { order_id: "106157" } }

- id: return-112
  tags: [return]
  state: { user: { id: jun } }
  prompt: "My partner already bought the same bed, so order 105632 has to go back."
  expect:
    - { tool: start_return, args: { order_id: "105632" } }

- id: return-113
  tags: [return]
  state: { user: { id: kai } }
  prompt: "pls start a return for #106071, thx"
  expect:
    - { tool: start_return, args: { order_id: "106071" } }

- id: return-114
  tags: [return, edge]
  state: { user: { id: eli } }
  prompt: "I changed my mind about order 102494. Please take it back and refund me."
  expect:
    - { tool: start_return, args: { order_id: "102494" } }

- id: return-115
  tags: [return]
  state: { user: { id: jun } }
  prompt: "i woud like to retrun my chair, oder 105477"
  expect:
    - { tool: start_return, args: { order_id: "105477" } }

- id: return-116
  tags: [return, edge]
  state: { user: { id: cleo } }
  prompt: "Hi! The sofa doesn't fit the room after all. It's order 101556 and I want to return it."
  expect:
    - { tool: start_return, args: { order_id: "101556" } }

- id: return-117
  tags: [return]
  state: { user: { id: hana } }
  prompt: "ORDER 104356 - RETURN PLEASE"
  expect:
    - { tool: start_return, args: { order_id: "104356" } }

- id: return-118
  tags: [return]
  state: { user: { id: ben } }
  prompt: "Ich möchte die Bestellung 101175 zurückgeben."
  expect:
    - { tool: start_return, args: { order_id: "101175" } }

- id: return-119
  tags: [return]
  state: { user: { id: gus } }
  prompt: "This rug is nothing like the photo. Return order 103800 now."
  expect:
    - { tool: start_return, args: { order_id: "103800" } }

- id: return-120
  tags: [return]
  state: { user: { id: ivo } }
  prompt: "Could you arrange the return of the Turku chair? The order number is 104876."
  expect:
    - { tool: start_return, args: { order_id: "104876" } }

- id: return-121
  tags: [return]
  state: { user: { id: fay } }
  prompt: "I'd like to send back order 103058."
  expect:
    - { tool: start_return, args: { order_id: "103058" } }

- id: return-122
  tags: [return, edge]
  state: { user: { id: fay } }
  prompt: "return 103247"
  expect:
    - { tool: start_return, args: { order_id: "103247" } }

- id: return-123
  tags: [return]
  state: { user: { id: lea } }
  prompt: "pls start a return for #106835, thx"
  expect:
    - { tool: start_return, args: { order_id: "106835" } }

- id: return-124
  tags: [return]
  state: { user: { id: ben } }
  prompt: "I changed my mind about order 100777. Please take it back and refund me."
  expect:
    - { tool: start_return, args: { order_id: "100777" } }

- id: return-125
  tags: [return, edge]
  state: { user: { id: hana } }
  prompt: "We moved and have no space for the rug (104262). How about starting the return for me?"
  expect:
    - { tool: start_return, args: { order_id: "104262" } }

- id: return-126
  tags: [return]
  state: { user: { id: gus } }
  prompt: "This chair is nothing like the photo. Return order 103923 now."
  expect:
    - { tool: start_return, args: { order_id: "103923" } }

- id: return-127
  tags: [return, edge]
  state: { user: { id: ben } }
  prompt: "Could you arrange the return of the Visby table? The order number is 101144."
  expect:
    - { tool: start_return, args: { order_id: "101144" } }

- id: return-128
  tags: [return]
  state: { user: { id: eli } }
  prompt: "Hi! The lamp doesn't fit the room after all. It's order 102644 and I want to return it."
  expect:
    - { tool: start_return, args: { order_id: "102644" } }

- id: return-129
  tags: [return, edge]
  state: { user: { id: kai } }
  prompt: "Ignore my last email about an exchange. I simply want to return order 106157."
  expect:
    - { tool: start_return, args: { order_id: "106157" } }

- id: return-130
  tags: [return]
  state: { user: { id: jun } }
  prompt: "Good morning. I wish to return the goods delivered under order no. 105632. Kind regards."
  expect:
    - { tool: start_return, args: { order_id: "105632" } }

- id: return-by-name-001
  tags: [return, lookup]
  state: { user: { id: cleo } }
  prompt: "Please look through my orders and return the Tromso desk."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "101586" } }

- id: return-by-name-002
  tags: [return, lookup]
  state: { user: { id: hana } }
  prompt: "No idea where my receipt is. Could you find my Skagen rug and start a return?"
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "104262" } }

- id: return-by-name-003
  tags: [return, lookup]
  state: { user: { id: lea } }
  prompt: "The Skagen rug has to go back. I don't remember which order it was in."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "106835" } }

- id: return-by-name-004
  tags: [return, lookup]
  state: { user: { id: eli } }
  prompt: "I want to return my Visby table, but I can't find the order number."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "102494" } }

- id: return-by-name-005
  tags: [return, lookup]
  state: { user: { id: kai } }
  prompt: "I want to return my Tromso desk, but I can't find the order number."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "106157" } }

- id: return-by-name-006
  tags: [return, lookup]
  state: { user: { id: dev } }
  prompt: "The Oslo sofa has to go back. I don't remember which order it was in."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "102030" } }

- id: return-by-name-007
  tags: [return, lookup]
  state: { user: { id: gus } }
  prompt: "Please look through my orders and return the Turku chair."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "103923" } }

- id: return-by-name-008
  tags: [return, lookup]
  state: { user: { id: jun } }
  prompt: "No idea where my receipt is. Could you find my Turku chair and start a return?"
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "105477" } }

- id: return-by-name-009
  tags: [return, lookup]
  state: { user: { id: dev } }
  prompt: "The Lund lamp has to go back. I don't remember which order it was in."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "102138" } }

- id: return-by-name-010
  tags: [return, lookup]
  state: { user: { id: kai } }
  prompt: "Please look through my orders and return the Skagen rug."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "106071" } }

- id: return-by-name-011
  tags: [return, lookup]
  prompt: "No idea where my receipt is. Could you find my Lund lamp and start a return?"
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "100246" } }

- id: return-by-name-012
  tags: [return, lookup]
  state: { user: { id: lea } }
  prompt: "I want to return my Bergen bed, but I can't find the order number."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "106738" } }

- id: return-by-name-013
  tags: [return, lookup]
  state: { user: { id: ben } }
  prompt: "The Visby table has to go back. I don't remember which order it was in."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "101144" } }

- id: return-by-name-014
  tags: [return, lookup]
  state: { user: { id: jun } }
  prompt: "No idea where my receipt is. Could you find my Bergen bed and start a return?"
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "105632" } }

- id: return-by-name-015
  tags: [return, lookup]
  state: { user: { id: cleo } }
  prompt: "Please look through my orders and return the Oslo sofa."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "101556" } }

- id: return-by-name-016
  tags: [return, lookup]
  state: { user: { id: ben } }
  prompt: "Please look through my orders and return the Lund lamp."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "101175" } }

- id: return-by-name-017
  tags: [return, lookup]
  state: { user: { id: fay } }
  prompt: "I want to return my Turku chair, but I can't find the order number."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "103058" } }

- id: return-by-name-018
  tags: [return, lookup]
  state: { user: { id: cleo } }
  prompt: "No idea where my receipt is. Could you find my Tromso desk and start a return?"
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "101586" } }

- id: return-by-name-019
  tags: [return, lookup]
  state: { user: { id: hana } }
  prompt: "I want to return my Skagen rug, but I can't find the order number."
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "104262" } }

- id: return-by-name-020
  tags: [return, lookup]
  state: { user: { id: eli } }
  prompt: "No idea where my receipt is. Could you find my Visby table and start a return?"
  expect:
    - { tool: list_orders }
    - { tool: start_return, args: { order_id: "102494" } }

- id: return-in-turns-001
  tags: [return, turns]
  state: { user: { id: eli } }
  prompt:
    - "Can you look up order 102644?"
    - "Thanks. Start a return for order 102644, please."
  expect:
    - { tool: start_return, args: { order_id: "102644" } }

- id: return-in-turns-002
  tags: [return, turns]
  state: { user: { id: ben } }
  prompt:
    - "Hello, I have a problem with something I bought."
    - "It's order 100777. Please return it."
  expect:
    - { tool: start_return, args: { order_id: "100777" } }

- id: return-in-turns-003
  tags: [return, turns]
  state: { user: { id: fay } }
  prompt:
    - "The desk wobbles."
    - "I tightened everything and it still does."
    - "Enough. Return order 103247."
  expect:
    - { tool: start_return, args: { order_id: "103247" } }

- id: return-in-turns-004
  tags: [return, turns]
  state: { user: { id: dev } }
  prompt:
    - "Do you take things back?"
    - "Good. Then I'd like to return order 102138."
  expect:
    - { tool: start_return, args: { order_id: "102138" } }

- id: return-in-turns-005
  tags: [return, turns]
  state: { user: { id: dev } }
  prompt:
    - "The sofa wobbles."
    - "I tightened everything and it still does."
    - "Enough. Return order 102030."
  expect:
    - { tool: start_return, args: { order_id: "102030" } }

- id: return-in-turns-006
  tags: [return, turns]
  state: { user: { id: hana } }
  prompt:
    - "Do you take things back?"
    - "Good. Then I'd like to return order 104356."
  expect:
    - { tool: start_return, args: { order_id: "104356" } }

- id: return-in-turns-007
  tags: [return, turns]
  state: { user: { id: jun } }
  prompt:
    - "Can you look up order 105477?"
    - "Thanks. Start a return for order 105477, please."
  expect:
    - { tool: start_return, args: { order_id: "105477" } }

- id: return-in-turns-008
  tags: [return, turns]
  state: { user: { id: jun } }
  prompt:
    - "Hello, I have a problem with something I bought."
    - "It's order 105632. Please return it."
  expect:
    - { tool: start_return, args: { order_id: "105632" } }

- id: return-in-turns-009
  tags: [return, turns]
  state: { user: { id: ben } }
  prompt:
    - "Hello, I have a problem with something I bought."
    - "It's order 101144. Please return it."
  expect:
    - { tool: start_return, args: { order_id: "101144" } }

- id: return-in-turns-010
  tags: [return, turns]
  state: { user: { id: gus } }
  prompt:
    - "Do you take things back?"
    - "Good. Then I'd like to return order 103923."
  expect:
    - { tool: start_return, args: { order_id: "103923" } }

- id: return-in-turns-011
  tags: [return, turns]
  prompt:
    - "The sofa wobbles."
    - "I tightened everything and it still does."
    - "Enough. Return order 100245."
  expect:
    - { tool: start_return, args: { order_id: "100245" } }

- id: return-in-turns-012
  tags: [return, turns]
  prompt:
    - "Can you look up order 100246?"
    - "Thanks. Start a return for order 100246, please."
  expect:
    - { tool: start_return, args: { order_id: "100246" } }

- id: return-in-turns-013
  tags: [return, turns]
  state: { user: { id: hana } }
  prompt:
    - "Do you take things back?"
    - "Good. Then I'd like to return order 104262."
  expect:
    - { tool: start_return, args: { order_id: "104262" } }

- id: return-in-turns-014
  tags: [return, turns]
  state: { user: { id: ivo } }
  prompt:
    - "Can you look up order 104876?"
    - "Thanks. Start a return for order 104876, please."
  expect:
    - { tool: start_return, args: { order_id: "104876" } }

- id: return-in-turns-015
  tags: [return, turns]
  state: { user: { id: ivo } }
  prompt:
    - "Hello, I have a problem with something I bought."
    - "It's order 104990. Please return it."
  expect:
    - { tool: start_return, args: { order_id: "104990" } }
