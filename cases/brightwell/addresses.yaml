# Address changes for orders that have not shipped. Model-written.

- id: address-001
  tags: [address]
  state: { user: { id: jun } }
  prompt: "New delivery address\nOrder: 105779\nAddress: 232 Linden Square, Mockham"
  expect:
    - { tool: change_address, args: { order_id: "105779", address: "232 Linden Square, Mockham" } }

- id: address-002
  tags: [address]
  state: { user: { id: lea } }
  prompt: "Before the desk leaves your warehouse: order 107034 should now go to 158 Kirchweg, Sampleford."
  expect:
    - { tool: change_address, args: { order_id: "107034", address: "158 Kirchweg, Sampleford" } }

- id: address-003
  tags: [address]
  state: { user: { id: fay } }
  prompt: "Order 103420 is a gift. Send it to 145 Birch Lane, Mockham, please."
  expect:
    - { tool: change_address, args: { order_id: "103420", address: "145 Birch Lane, Mockham" } }

- id: address-004
  tags: [address]
  state: { user: { id: ivo } }
  prompt: 'Change the address on 105194 to "133 Rue du Marché, Testbury".'
  expect:
    - { tool: change_address, args: { order_id: "105194", address: "133 Rue du Marché, Testbury" } }

- id: address-005
  tags: [address]
  state: { user: { id: cleo } }
  prompt: "Bitte liefern Sie die Bestellung 101723 an 32 Linden Square, Sampleford."
  expect:
    - { tool: change_address, args: { order_id: "101723", address: "32 Linden Square, Sampleford" } }

- id: address-006
  tags: [address]
  state: { user: { id: ben } }
  prompt: "Please deliver order 100778 to 11 Station Close, Exampleton instead."
  expect:
    - { tool: change_address, args: { order_id: "100778", address: "11 Station Close, Exampleton" } }

- id: address-007
  tags: [address]
  state: { user: { id: hana } }
  prompt: "Would you mind updating order 104557? We are staying at 100a Quarry Hill, Testbury for the winter."
  expect:
    - { tool: change_address, args: { order_id: "104557", address: "100a Quarry Hill, Testbury" } }

- id: address-008
  tags: [address]
  state: { user: { id: kai } }
  prompt: "wrong address on order 106492!! should be 167a Orchard Way, Sampleford"
  expect:
    - { tool: change_address, args: { order_id: "106492", address: "167a Orchard Way, Sampleford" } }

- id: address-009
  tags: [address]
  state: { user: { id: gus } }
  prompt: "Can the Bergen bed (order 104076) go to my office? That is 109a Station Close, Mockham."
  expect:
    - { tool: change_address, args: { order_id: "104076", address: "109a Station Close, Mockham" } }

- id: address-010
  tags: [address]
  state: { user: { id: eli } }
  prompt: "Nobody will be home, so redirect order 102878 to 129a Harbour Street, Exampleton."
  expect:
    - { tool: change_address, args: { order_id: "102878", address: "129a Harbour Street, Exampleton" } }

- id: address-011
  tags: [address]
  prompt: "I mistyped my address at checkout. Order 100249, correct address 1a Kirchweg, Sampleford."
  expect:
    - { tool: change_address, args: { order_id: "100249", address: "1a Kirchweg, Sampleford" } }

- id: address-012
  tags: [address]
  state: { user: { id: dev } }
  prompt: "I've moved. The new address for order 102219 is: 115a Harbour Street, Mockham"
  expect:
    - { tool: change_address, args: { order_id: "102219", address: "115a Harbour Street, Mockham" } }

- id: address-013
  tags: [address]
  state: { user: { id: jun } }
  prompt: "New delivery address\nOrder: 105779\nAddress: 163 Mill Road, Testbury"
  expect:
    - { tool: change_address, args: { order_id: "105779", address: "163 Mill Road, Testbury" } }

- id: address-014
  tags: [address]
  state: { user: { id: lea } }
  prompt: "wrong address on order 107034!! should be 200 Birch Lane, Mockham"
  expect:
    - { tool: change_address, args: { order_id: "107034", address: "200 Birch Lane, Mockham" } }

- id: address-015
  tags: [address]
  state: { user: { id: fay } }
  prompt: "Nobody will be home, so redirect order 103420 to 168 Birch Lane, Exampleton."
  expect:
    - { tool: change_address, args: { order_id: "103420", address: "168 Birch Lane, Exampleton" } }

- id: address-016
  tags: [address]
  state: { user: { id: ivo } }
  prompt: "Would you mind updating order 105194? We are staying at 158 Linden Square, Sampleford for the winter."
  expect:
    - { tool: change_address, args: { order_id: "105194", address: "158 Linden Square, Sampleford" } }

- id: address-017
  tags: [address]
  state: { user: { id: cleo } }
  prompt: "Please deliver order 101723 to 227a Orchard Way, Sampleford instead."
  expect:
    - { tool: change_address, args: { order_id: "101723", address: "227a Orchard Way, Sampleford" } }

- id: address-018
  tags: [address]
  state: { user: { id: ben } }
  prompt: "Bitte liefern Sie die Bestellung 100778 an 176 Mill Road, Testbury."
  expect:
    - { tool: change_address, args: { order_id: "100778", address: "176 Mill Road, Testbury" } }

- id: address-019
  tags: [address]
  state: { user: { id: hana } }
  prompt: "Can the Bergen bed (order 104557) go to my office? That is 157 Harbour Street, Testbury."
  expect:
    - { tool: change_address, args: { order_id: "104557", address: "157 Harbour Street, Testbury" } }

- id: address-020
  tags: [address]
  state: { user: { id: kai } }
  prompt: "Order 106492 is a gift. Send it to 230 Kirchweg, Sampleford, please."
  expect:
    - { tool: change_address, args: { order_id: "106492", address: "230 Kirchweg, Sampleford" } }

- id: address-021
  tags: [address]
  state: { user: { id: gus } }
  prompt: 'Change the address on 104076 to "66a Linden Square, Testbury".'
  expect:
    - { tool: change_address, args: { order_id: "104076", address: "66a Linden Square, Testbury" } }

- id: address-022
  tags: [address]
  state: { user: { id: eli } }
  prompt: "Before the sofa leaves your warehouse: order 102878 should now go to 158 Station Close, Testbury."
  expect:
    - { tool: change_address, args: { order_id: "102878", address: "158 Station Close, Testbury" } }

- id: address-023
  tags: [address]
  prompt: "I've moved. The new address for order 100249 is: 10 Harbour Street, Mockham"
  expect:
    - { tool: change_address, args: { order_id: "100249", address: "10 Harbour Street, Mockham" } }

- id: address-024
  tags: [address]
  state: { user: { id: dev } }
  prompt: "I mistyped my address at checkout. Order 102219, correct address 42 Station Close, Mockham."
  expect:
    - { tool: change_address, args: { order_id: "102219", address: "42 Station Close, Mockham" } }

- id: address-025
  tags: [address]
  state: { user: { id: jun } }
  prompt: "Before the desk leaves your warehouse: order 105779 should now go to 68a Station Close, Sampleford."
  expect:
    - { tool: change_address, args: { order_id: "105779", address: "68a Station Close, Sampleford" } }

- id: address-026
  tags: [address]
  state: { user: { id: lea } }
  prompt: "I mistyped my address at checkout. Order 107034, correct address 93 Mill Road, Mockham."
  expect:
    - { tool: change_address, args: { order_id: "107034", address: "93 Mill Road, Mockham" } }

- id: address-027
  tags: [address]
  state: { user: { id: fay } }
  prompt: "New delivery address\nOrder: 103420\nAddress: 59 Canal Walk, Exampleton"
  expect:
    - { tool: change_address, args: { order_id: "103420", address: "59 Canal Walk, Exampleton" } }

- id: address-028
  tags: [address]
  state: { user: { id: ivo } }
  prompt: "Nobody will be home, so redirect order 105194 to 76 Orchard Way, Testbury."
  expect:
    - { tool: change_address, args: { order_id: "105194", address: "76 Orchard Way, Testbury" } }

- id: address-029
  tags: [address]
  state: { user: { id: cleo } }
  prompt: "Can the Turku chair (order 101723) go to my office? That is 188 Birch Lane, Sampleford."
  expect:
    - { tool: change_address, args: { order_id: "101723", address: "188 Birch Lane, Sampleford" } }

- id: address-030
  tags: [address]
  state: { user: { id: ben } }
  prompt: "Would you mind updating order 100778? We are staying at 39 Canal Walk, Mockham for the winter."
  expect:
    - { tool: change_address, args: { order_id: "100778", address: "39 Canal Walk, Mockham" } }

- id: address-031
  tags: [address]
  state: { user: { id: hana } }
  prompt: "Order 104557 is a gift. Send it to 107 Birch Lane, Sampleford, please."
  expect:
    - { tool: change_address, args: { order_id: "104557", address: "107 Birch Lane, Sampleford" } }

- id: address-032
  tags: [address]
  state: { user: { id: kai } }
  prompt: "Please deliver order 106492 to 126 Canal Walk, Exampleton instead."
  expect:
    - { tool: change_address, args: { order_id: "106492", address: "126 Canal Walk, Exampleton" } }

- id: address-033
  tags: [address]
  state: { user: { id: gus } }
  prompt: "Bitte liefern Sie die Bestellung 104076 an 6 Birch Lane, Testbury."
  expect:
    - { tool: change_address, args: { order_id: "104076", address: "6 Birch Lane, Testbury" } }

- id: address-034
  tags: [address]
  state: { user: { id: eli } }
  prompt: "I've moved. The new address for order 102878 is: 78 Quarry Hill, Testbury"
  expect:
    - { tool: change_address, args: { order_id: "102878", address: "78 Quarry Hill, Testbury" } }

- id: address-035
  tags: [address]
  prompt: "wrong address on order 100249!! should be 137 Rue du Marché, Testbury"
  expect:
    - { tool: change_address, args: { order_id: "100249", address: "137 Rue du Marché, Testbury" } }

- id: address-036
  tags: [address]
  state: { user: { id: dev } }
  prompt: 'Change the address on 102219 to "151 Linden Square, Testbury".'
  expect:
    - { tool: change_address, args: { order_id: "102219", address: "151 Linden Square, Testbury" } }

- id: address-037
  tags: [address]
  state: { user: { id: jun } }
  prompt: "wrong address on order 105779!! should be 224 Rue du Marché, Testbury"
  expect:
    - { tool: change_address, args: { order_id: "105779", address: "224 Rue du Marché, Testbury" } }

- id: address-038
  tags: [address]
  state: { user: { id: lea } }
  prompt: "Bitte liefern Sie die Bestellung 107034 an 3 Quarry Hill, Testbury."
  expect:
    - { tool: change_address, args: { order_id: "107034", address: "3 Quarry Hill, Testbury" } }

- id: address-039
  tags: [address]
  state: { user: { id: fay } }
  prompt: "Before the bed leaves your warehouse: order 103420 should now go to 153a Canal Walk, Mockham."
  expect:
    - { tool: change_address, args: { order_id: "103420", address: "153a Canal Walk, Mockham" } }

- id: address-040
  tags: [address]
  state: { user: { id: ivo } }
  prompt: "Can the Bergen bed (order 105194) go to my office? That is 64 Birch Lane, Exampleton."
  expect:
    - { tool: change_address, args: { order_id: "105194", address: "64 Birch Lane, Exampleton" } }

- id: address-041
  tags: [address]
  state: { user: { id: cleo } }
  prompt: "Order 101723 is a gift. Send it to 16 Rue du Marché, Sampleford, please."
  expect:
    - { tool: change_address, args: { order_id: "101723", address: "16 Rue du Marché, Sampleford" } }

- id: address-042
  tags: [address]
  state: { user: { id: ben } }
  prompt: "I've moved. The new address for order 100778 is: 61 Birch Lane, Exampleton"
  expect:
    - { tool: change_address, args: { order_id: "100778", address: "61 Birch Lane, Exampleton" } }

- id: address-043
  tags: [address]
  state: { user: { id: hana } }
  prompt: "I mistyped my address at checkout. Order 104557, correct address 4 Harbour Street, Mockham."
  expect:
    - { tool: change_address, args: { order_id: "104557", address: "4 Harbour Street, Mockham" } }

- id: address-044
  tags: [address]
  state: { user: { id: kai } }
  prompt: "Please deliver order 106492 to 52a Canal Walk, Sampleford instead."
  expect:
    - { tool: change_address, args: { order_id: "106492", address: "52a Canal Walk, Sampleford" } }

- id: address-045
  tags: [address]
  state: { user: { id: gus } }
  prompt: "Would you mind updating order 104076? We are staying at 131 Mill Road, Testbury for the winter."
  expect:
    - { tool: change_address, args: { order_id: "104076", address: "131 Mill Road, Testbury" } }

- id: address-046
  tags: [address]
  state: { user: { id: eli } }
  prompt: 'Change the address on 102878 to "161 Kirchweg, Exampleton".'
  expect:
    - { tool: change_address, args: { order_id: "102878", address: "161 Kirchweg, Exampleton" } }

- id: address-047
  tags: [address]
  prompt: "Nobody will be home, so redirect order 100249 to 97a Kirchweg, Exampleton."
  expect:
    - { tool: change_address, args: { order_id: "100249", address: "97a Kirchweg, Exampleton" } }

- id: address-048
  tags: [address]
  state: { user: { id: dev } }
  prompt: "New delivery address\nOrder: 102219\nAddress: 190a Harbour Street, Sampleford"
  expect:
    - { tool: change_address, args: { order_id: "102219", address: "190a Harbour Street, Sampleford" } }

- id: address-049
  tags: [address]
  state: { user: { id: jun } }
  prompt: "New delivery address\nOrder: 105779\nAddress: 76 Mill Road, Exampleton"
  expect:
    - { tool: change_address, args: { order_id: "105779", address: "76 Mill Road, Exampleton" } }

- id: address-050
  tags: [address]
  state: { user: { id: lea } }
  prompt: "Before the desk leaves your warehouse: order 107034 should now go to 44 Linden Square, Sampleford."
  expect:
    - { tool: change_address, args: { order_id: "107034", address: "44 Linden Square, Sampleford" } }

- id: address-051
  tags: [address]
  state: { user: { id: fay } }
  prompt: "Nobody will be home, so redirect order 103420 to 41 Linden Square, Mockham."
  expect:
    - { tool: change_address, args: { order_id: "103420", address: "41 Linden Square, Mockham" } }

- id: address-052
  tags: [address]
  state: { user: { id: ivo } }
  prompt: "Bitte liefern Sie die Bestellung 105194 an 85 Rue du Marché, Mockham."
  expect:
    - { tool: change_address, args: { order_id: "105194", address: "85 Rue du Marché, Mockham" } }

- id: address-053
  tags: [address]
  state: { user: { id: cleo } }
  prompt: "I mistyped my address at checkout. Order 101723, correct address 121 Birch Lane, Mockham."
  expect:
    - { tool: change_address, args: { order_id: "101723", address: "121 Birch Lane, Mockham" } }

- id: address-054
  tags: [address]
  state: { user: { id: ben } }
  prompt: "Order 100778 is a gift. Send it to 186 Canal Walk, Testbury, please."
  expect:
    - { tool: change_address, args: { order_id: "100778", address: "186 Canal Walk, Testbury" } }

- id: address-055
  tags: [address]
  state: { user: { id: hana } }
  prompt: 'Change the address on 104557 to "203 Rue du Marché, Exampleton".'
  expect:
    - { tool: change_address, args: { order_id: "104557", address: "203 Rue du Marché, Exampleton" } }

- id: address-056
  tags: [address]
  state: { user: { id: kai } }
  prompt: "Would you mind updating order 106492? We are staying at 145 Harbour Street, Exampleton for the winter."
  expect:
    - { tool: change_address, args: { order_id: "106492", address: "145 Harbour Street, Exampleton" } }

- id: address-057
  tags: [address]
  state: { user: { id: gus } }
  prompt: "Please deliver order 104076 to 7 Mill Road, Sampleford instead."
  expect:
    - { tool: change_address, args: { order_id: "104076", address: "7 Mill Road, Sampleford" } }

- id: address-058
  tags: [address]
  state: { user: { id: eli } }
  prompt: "Can the Oslo sofa (order 102878) go to my office? That is 89 Birch Lane, Exampleton."
  expect:
    - { tool: change_address, args: { order_id: "102878", address: "89 Birch Lane, Exampleton" } }

- id: address-059
  tags: [address]
  prompt: "wrong address on order 100249!! should be 11 Birch Lane, Exampleton"
  expect:
    - { tool: change_address, args: { order_id: "100249", address: "11 Birch Lane, Exampleton" } }

- id: address-060
  tags: [address]
  state: { user: { id: dev } }
  prompt: "I've moved. The new address for order 102219 is: 189 Mill Road, Testbury"
  expect:
    - { tool: change_address, args: { order_id: "102219", address: "189 Mill Road, Testbury" } }

- id: address-061
  tags: [address]
  state: { user: { id: jun } }
  prompt: "wrong address on order 105779!! should be 212 Kirchweg, Exampleton"
  expect:
    - { tool: change_address, args: { order_id: "105779", address: "212 Kirchweg, Exampleton" } }

- id: address-062
  tags: [address]
  state: { user: { id: lea } }
  prompt: 'Change the address on 107034 to "34 Linden Square, Testbury".'
  expect:
    - { tool: change_address, args: { order_id: "107034", address: "34 Linden Square, Testbury" } }

- id: address-063
  tags: [address]
  state: { user: { id: fay } }
  prompt: "Would you mind updating order 103420? We are staying at 82 Rue du Marché, Testbury for the winter."
  expect:
    - { tool: change_address, args: { order_id: "103420", address: "82 Rue du Marché, Testbury" } }

- id: address-064
  tags: [address]
  state: { user: { id: ivo } }
  prompt: "Please deliver order 105194 to 6 Orchard Way, Testbury instead."
  expect:
    - { tool: change_address, args: { order_id: "105194", address: "6 Orchard Way, Testbury" } }

- id: address-065
  tags: [address]
  state: { user: { id: cleo } }
  prompt: "Order 101723 is a gift. Send it to 13 Station Close, Mockham, please."
  expect:
    - { tool: change_address, args: { order_id: "101723", address: "13 Station Close, Mockham" } }

- id: address-066
  tags: [address]
  state: { user: { id: ben } }
  prompt: "Before the desk leaves your warehouse: order 100778 should now go to 218 Canal Walk, Exampleton."
  expect:
    - { tool: change_address, args: { order_id: "100778", address: "218 Canal Walk, Exampleton" } }

- id: address-067
  tags: [address]
  state: { user: { id: hana } }
  prompt: "Nobody will be home, so redirect order 104557 to 202a Birch Lane, Mockham."
  expect:
    - { tool: change_address, args: { order_id: "104557", address: "202a Birch Lane, Mockham" } }

- id: address-068
  tags: [address]
  state: { user: { id: kai } }
  prompt: "New delivery address\nOrder: 106492\nAddress: 133 Station Close, Mockham"
  expect:
    - { tool: change_address, args: { order_id: "106492", address: "133 Station Close, Mockham" } }

- id: address-069
  tags: [address]
  state: { user: { id: gus } }
  prompt: "I mistyped my address at checkout. Order 104076, correct address 181 Quarry Hill, Sampleford."
  expect:
    - { tool: change_address, args: { order_id: "104076", address: "181 Quarry Hill, Sampleford" } }

- id: address-070
  tags: [address]
  state: { user: { id: eli } }
  prompt: "I've moved. The new address for order 102878 is: 183 Canal Walk, Testbury"
  expect:
    - { tool: change_address, args: { order_id: "102878", address: "183 Canal Walk, Testbury" } }

- id: address-in-turns-001
  tags: [address, turns]
  state: { user: { id: cleo } }
  prompt:
    - "What is the status of order 101723?"
    - "Then please change the address of order 101723 to 152 Quarry Hill, Testbury."
  expect:
    - { tool: change_address, args: { order_id: "101723", address: "152 Quarry Hill, Testbury" } }

- id: address-in-turns-002
  tags: [address, turns]
  state: { user: { id: gus } }
  prompt:
    - "Is it too late to change where an order goes?"
    - "It's order 104076. Send it to 148 Orchard Way, Sampleford."
  expect:
    - { tool: change_address, args: { order_id: "104076", address: "148 Orchard Way, Sampleford" } }

- id: address-in-turns-003
  tags: [address, turns]
  prompt:
    - "What is the status of order 100249?"
    - "Then please change the address of order 100249 to 43 Mill Road, Mockham."
  expect:
    - { tool: change_address, args: { order_id: "100249", address: "43 Mill Road, Mockham" } }

- id: address-in-turns-004
  tags: [address, turns]
  state: { user: { id: ivo } }
  prompt:
    - "Is it too late to change where an order goes?"
    - "It's order 105194. Send it to 202 Station Close, Testbury."
  expect:
    - { tool: change_address, args: { order_id: "105194", address: "202 Station Close, Testbury" } }

- id: address-in-turns-005
  tags: [address, turns]
  state: { user: { id: dev } }
  prompt:
    - "What is the status of order 102219?"
    - "Then please change the address of order 102219 to 238a Mill Road, Mockham."
  expect:
    - { tool: change_address, args: { order_id: "102219", address: "238a Mill Road, Mockham" } }

- id: address-in-turns-006
  tags: [address, turns]
  state: { user: { id: lea } }
  prompt:
    - "Is it too late to change where an order goes?"
    - "It's order 107034. Send it to 228 Station Close, Sampleford."
  expect:
    - { tool: change_address, args: { order_id: "107034", address: "228 Station Close, Sampleford" } }

- id: address-in-turns-007
  tags: [address, turns]
  state: { user: { id: jun } }
  prompt:
    - "Is it too late to change where an order goes?"
    - "It's order 105779. Send it to 110 Rue du Marché, Sampleford."
  expect:
    - { tool: change_address, args: { order_id: "105779", address: "110 Rue du Marché, Sampleford" } }

- id: address-in-turns-008
  tags: [address, turns]
  state: { user: { id: fay } }
  prompt:
    - "What is the status of order 103420?"
    - "Then please change the address of order 103420 to 118 Quarry Hill, Exampleton."
  expect:
    - { tool: change_address, args: { order_id: "103420", address: "118 Quarry Hill, Exampleton" } }

- id: address-in-turns-009
  tags: [address, turns]
  state: { user: { id: kai } }
  prompt:
    - "Is it too late to change where an order goes?"
    - "It's order 106492. Send it to 134 Kirchweg, Testbury."
  expect:
    - { tool: change_address, args: { order_id: "106492", address: "134 Kirchweg, Testbury" } }

- id: address-in-turns-010
  tags: [address, turns]
  state: { user: { id: ben } }
  prompt:
    - "What is the status of order 100778?"
    - "Then please change the address of order 100778 to 44a Kirchweg, Testbury."
  expect:
    - { tool: change_address, args: { order_id: "100778", address: "44a Kirchweg, Testbury" } }
