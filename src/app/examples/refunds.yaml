# Watch the check run once for each order. One fails, and the rest go on.
# Then the run waits for you: approve to refund, or reject to write to the customers.
name: Refunds, with an approval
goal: Check each open order, and refund them once a person agrees.
nodes:
  - id: orders
    name: List open orders
    tool: list_orders
    simulate: { latency: 600ms, output: [{ id: 1041 }, { id: 1042 }, { id: 1047 }, { id: 1050 }, { id: 1052 }] }
  - id: check
    name: Check each order
    tool: check_order
    for_each: $.orders
    on_failure: continue
    params: { order: '{{ $.item.id }}' }
    simulate:
      latency: { min: 600ms, max: 2.4s }
      output: { order: '{{ $.item.id }}', amount: 20 }
      rounds: [{}, {}, { attempts: [{ error: 404 No such order }] }]
  - id: approve
    name: Ask a person
    type: approval
    params: { message: 'Refund orders {{ $.check[*].order }}?' }
  - id: refund
    name: Send the refunds
    tool: refund
    depends_on: [approve]
    simulate: { latency: 900ms, output: { refunded: 4 } }
  - id: explain
    name: Tell the customers
    tool: send_mail
    condition: $.meta.approve.reason == 'rejected'
    simulate: { latency: 900ms, output: sent }
layout:
  orders: { x: 0, y: 50 }
  check: { x: 270, y: 50 }
  approve: { x: 540, y: 50 }
  refund: { x: 810, y: 0 }
  explain: { x: 810, y: 100 }
